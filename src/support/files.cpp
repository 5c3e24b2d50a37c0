#include "support/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <pmns/error.hpp>
#include <system_error>

#include "support/format.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux

[[noreturn]] void fail(std::string_view verb, const fs::path& file, int code) {
  throw Error(
      formatted("cannot {} {}: {}", verb, file.string(), std::generic_category().message(code)));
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

/// Puts a new file in the place of `target`, which is no link and need not exist.
class Replacement {
 public:
  Replacement(fs::path name, fs::path target, bool owner_only)
      : name_(std::move(name)), target_(std::move(target)), mode_(owner_only ? 0600 : 0666) {
    if (name_.empty()) throw Error("the output file's name is empty");
    struct stat old {};
    if (stat(target_.c_str(), &old) != 0) {
      require(errno == ENOENT);
      return;
    }
    if (S_ISDIR(old.st_mode)) fail("write", name_, EISDIR);
    require(access(target_.c_str(), W_OK) == 0);
    keeps_mode_ = !owner_only;
    if (keeps_mode_) mode_ = old.st_mode & 0777;
  }

  void rehearse() const {
    if (open_unnamed().number() >= 0) return;
    const HeldSignals held;
    const fs::path temporary = spare_name();
    require(open_named(temporary).number() >= 0);
    unlink(temporary.c_str());
  }

  void write(std::string_view content) const {
    if (!write_unnamed(content)) write_named(content);
  }

 private:
  /// A file with no name vanishes with the process, whichever thread takes whichever signal.
  /// False where the file system has no such files, or /proc is not mounted.
  [[nodiscard]] bool write_unnamed(std::string_view content) const {
    const Descriptor out = open_unnamed();
    if (out.number() < 0) return false;
    require(fill(out, content));
    const std::string source = formatted("/proc/thread-self/fd/{}", out.number());
    const auto link_as = [&](const fs::path& name) {
      return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return true;

    // Linux cannot link over a file, so the new one has a spare name between two calls.
    const fs::path temporary = spare_name();
    const HeldSignals held;
    if (!link_as(temporary)) return false;
    move_into_place(temporary, true);
    return true;
  }

  void write_named(std::string_view content) const {
    const HeldSignals held;
    const fs::path temporary = spare_name();
    const Descriptor out = open_named(temporary);
    require(out.number() >= 0);
    move_into_place(temporary, fill(out, content));
  }

  [[nodiscard]] Descriptor open_unnamed() const {
    return {{folder_of(target_)}, O_WRONLY | O_TMPFILE, mode_};
  }

  [[nodiscard]] Descriptor open_named(const fs::path& file) const {
    return {{file}, O_WRONLY | O_CREAT | O_EXCL, mode_};
  }

  [[nodiscard]] bool fill(const Descriptor& out, std::string_view content) const {
    if (keeps_mode_) fchmod(out.number(), mode_);  // Whatever the umask took
    return out.write_all(content) && fsync(out.number()) == 0;
  }

  void move_into_place(const fs::path& temporary, bool whole) const {
    if (whole && rename(temporary.c_str(), target_.c_str()) == 0) return;
    const int code = errno;
    unlink(temporary.c_str());
    fail("write", name_, code);
  }

  [[nodiscard]] fs::path spare_name() const {
    static std::atomic<unsigned> serial{0};
    std::error_code ignored;
    while (true) {
      fs::path name = folder_of(target_) / formatted(".pmns-{}-{}.tmp", getpid(), serial++);
      if (!fs::exists(fs::symlink_status(name, ignored))) return name;
    }
  }

  void require(bool done) const {
    if (!done) fail("write", name_, errno);
  }

  fs::path name_;  ///< As the user wrote it
  fs::path target_;
  mode_t mode_;
  bool keeps_mode_ = false;
};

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
      throw Error(formatted("{} is too large: the limit is {} bytes", file.string(), limit));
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
    Replacement(file, place.path, false).rehearse();
  } else if (access(file.c_str(), W_OK) != 0) {
    fail("write", file, errno);
  }
}

void write_atomically(const fs::path& file, std::string_view content, bool owner_only) {
  const Place place = locate(file);
  if (!place.stream) return Replacement(file, place.path, owner_only).write(content);
  const Descriptor out(place, O_WRONLY | O_APPEND);
  struct stat target {};
  if (owner_only && fstat(out.number(), &target) == 0 && S_ISREG(target.st_mode) &&
      (target.st_mode & 077) != 0 && fchmod(out.number(), target.st_mode & 0700) != 0) {
    fail("keep other users from reading", file, errno);
  }
  if (!out.write_all(content)) fail("write", file, errno);
}

}  // namespace pmns::detail
