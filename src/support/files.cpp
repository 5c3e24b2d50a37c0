#include "support/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "support/limbs.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux

[[noreturn]] void fail(std::string_view verb, const fs::path& file, int code) {
  refuse("cannot {} {}: {}", verb, file.string(), std::generic_category().message(code));
}

class Descriptor {
 public:
  Descriptor(const Place& place, int flags, mode_t mode = 0)
      : number_(place.descriptor ? fcntl(*place.descriptor, F_DUPFD_CLOEXEC, 0)
                                 : open(place.path.c_str(), flags | O_CLOEXEC, mode)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

  /// After a failed call. An inherited descriptor may be non-blocking, and then this waits.
  [[nodiscard]] bool may_retry(short event) const {
    pollfd wanted{.fd = number_, .events = event, .revents = 0};
    return (errno == EAGAIN && poll(&wanted, 1, -1) > 0) || errno == EINTR;
  }

  [[nodiscard]] bool write_all(std::string_view content) const {
    while (number_ >= 0 && !content.empty()) {
      const ssize_t count = write(number_, content.data(), content.size());
      if (count < 0 && !may_retry(POLLOUT)) return false;
      if (count > 0) content.remove_prefix(static_cast<std::size_t>(count));
    }
    return number_ >= 0;
  }

 private:
  int number_;
};

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// Puts a new file in the place of `target`, which is no link and need not exist. `name` is as the
/// user wrote it. With no content it only rehearses that.
void replace(const fs::path& name, const fs::path& target, std::optional<std::string_view> content,
             bool owner_only) {
  if (name.empty()) throw Error("the output file's name is empty");
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && S_ISDIR(old.st_mode)) fail("write", name, EISDIR);
  if (exists ? access(target.c_str(), W_OK) != 0 : errno != ENOENT) fail("write", name, errno);
  const mode_t mode = owner_only ? 0600 : exists ? old.st_mode & 0777 : 0666;

  const SignalsBlocked blocked;
  const fs::path spare = folder_of(target) / formatted(".pmns-{:x}.tmp", random_limbs(1)[0]);
  const Descriptor out({spare}, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (out.number() < 0) fail("write", name, errno);
  if (exists) fchmod(out.number(), mode);  // Whatever the umask took
  if (content && out.write_all(*content) && fsync(out.number()) == 0 &&
      rename(spare.c_str(), target.c_str()) == 0) {
    return;
  }
  const int code = errno;
  unlink(spare.c_str());
  if (content) fail("write", name, code);
}

}  // namespace

Place locate(const fs::path& file) {
  std::error_code ignored;
  fs::path path = file;
  for (int links = 0; links <= kMostLinks; ++links) {
    const fs::path folder = fs::canonical(folder_of(path), ignored);
    const auto number = parse_integer(path.filename().string());
    if (folder.string().starts_with("/proc/") && folder.filename() == "fd" && number &&
        number->fits_sint_p()) {
      Place place{.path = path, .stream = true};
      if (folder.string().starts_with((fs::canonical("/proc/self", ignored) / "").string())) {
        place.descriptor = static_cast<int>(number->get_si());
      }
      return place;
    }
    if (!fs::is_symlink(path, ignored)) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return {.path = path, .stream = fs::is_other(path, ignored)};
}

std::string read_file(const fs::path& file, std::size_t limit) {
  const Descriptor in(locate(file), O_RDONLY);
  if (in.number() < 0) fail("read", file, errno);
  std::string bytes;
  std::array<char, 16384> block{};
  for (ssize_t count = 0; (count = read(in.number(), block.data(), block.size())) != 0;) {
    if (count < 0 && !in.may_retry(POLLIN)) fail("read", file, errno);
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    if (bytes.size() > limit) {
      refuse("{} is too large: the limit is {} bytes", file.string(), limit);
    }
  }
  return bytes;
}

void check_writable(const fs::path& file) {
  const Place place = locate(file);
  if (place.descriptor) {
    const int flags = fcntl(*place.descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail("write", file, EBADF);
  } else if (!place.stream) {
    replace(file, place.path, std::nullopt, true);
  } else if (access(file.c_str(), W_OK) != 0) {
    fail("write", file, errno);
  }
}

void write_atomically(const fs::path& file, std::string_view content, bool owner_only) {
  const Place place = locate(file);
  if (!place.stream) return replace(file, place.path, content, owner_only);
  const Descriptor out(place, O_WRONLY | O_APPEND);
  struct stat target {};
  if (owner_only && fstat(out.number(), &target) == 0 && S_ISREG(target.st_mode) &&
      (target.st_mode & 077) != 0 && fchmod(out.number(), target.st_mode & 0700) != 0) {
    fail("keep other users from reading", file, errno);
  }
  if (!out.write_all(content)) fail("write", file, errno);
}

}  // namespace pmns::detail
