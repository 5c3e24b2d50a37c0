#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <pmns/error.hpp>
#include <system_error>

#include "support/format.hpp"

namespace pmns::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& file, int code) {
  throw Error(
      formatted("cannot {} {}: {}", verb, file.string(), std::generic_category().message(code)));
}

class Descriptor {
 public:
  Descriptor(const fs::path& file, int flags, mode_t mode = 0)
      : number_(open(file.c_str(), flags | O_CLOEXEC, mode)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

  [[nodiscard]] bool write_all(std::string_view content) const {
    while (number_ >= 0 && !content.empty()) {
      const ssize_t count = write(number_, content.data(), content.size());
      if (count < 0 && errno != EINTR) return false;
      content.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return number_ >= 0;
  }

 private:
  int number_;
};

// Holds back the signals that end a process, so that this thread can remove its temporary file.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

 private:
  sigset_t before_{};
};

// A terminal, a pipe or /dev/null is written in place.
bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored);
}

// Writes beside the file, or beside what it links to, and then renames if asked.
void write_beside(const fs::path& file, std::string_view content, bool owner_only, bool keep) {
  if (file.empty()) throw Error("the output file's name is empty");
  fs::path target = file;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == 40) fail("write", file, ELOOP);
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail("write", file, errno);
  if (exists && S_ISDIR(old.st_mode)) fail("write", file, EISDIR);
  if (exists && access(target.c_str(), W_OK) != 0) fail("write", file, errno);

  static std::atomic<unsigned> serial{0};
  const HeldSignals held;
  for (int attempt = 0;; ++attempt) {
    const fs::path temporary =
        target.parent_path() / formatted(".pmns-{}-{}.tmp", getpid(), serial++);
    const Descriptor out(temporary, O_WRONLY | O_CREAT | O_EXCL, owner_only ? 0600 : 0666);
    if (out.number() < 0 && errno == EEXIST && attempt < 100) continue;
    if (out.number() < 0) fail("write", file, errno);
    if (exists && !owner_only) fchmod(out.number(), old.st_mode & 0777);
    const bool done = !keep || (out.write_all(content) && fsync(out.number()) == 0 &&
                                rename(temporary.c_str(), target.c_str()) == 0);
    const int code = errno;
    if (!done || !keep) unlink(temporary.c_str());
    if (!done) fail("write", file, code);
    return;
  }
}

void append_utf8(std::string& text, unsigned point) {
  const int extra = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(extra == 0 ? point : (0xff80U >> extra) | (point >> (6 * extra)));
  for (int i = extra; i-- > 0;) text += static_cast<char>(0x80 | ((point >> (6 * i)) & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) {
    const auto byte = [&](std::size_t at) {
      return unsigned{static_cast<unsigned char>(bytes[at])};
    };
    return big_endian ? byte(i) << 8 | byte(i + 1) : byte(i + 1) << 8 | byte(i);
  };
  if (bytes.size() % 2 != 0) throw Error("the text is UTF-16, but is truncated");
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    unsigned point = unit(i);
    if (point >> 10 == 0x36 && i + 2 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      point = 0x10000 + ((point & 0x3ff) << 10) + (unit(i) & 0x3ff);
    }
    append_utf8(text, point);
  }
  return text;
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t limit) {
  const Descriptor in(file, O_RDONLY);
  if (in.number() < 0) fail("read", file, errno);
  std::string bytes;
  std::array<char, 16384> block{};
  for (ssize_t count = 0; (count = read(in.number(), block.data(), block.size())) != 0;) {
    if (count < 0 && errno != EINTR) fail("read", file, errno);
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    if (bytes.size() > limit) {
      throw Error(formatted("{} is too large: the limit is {} bytes", file.string(), limit));
    }
  }
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  // Without a mark, UTF-16 shows by the zero byte in its first character, which is ASCII.
  const bool marked = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const bool wide =
      marked || (bytes.size() >= 2 && bytes.size() % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0));
  std::string text =
      wide ? from_utf16(bytes, bytes[0] == 0 || bytes[0] == '\xfe') : std::string(bytes);
  std::size_t start = 0;
  while (text.compare(start, 3, "\xef\xbb\xbf") == 0) start += 3;
  return text.erase(0, start);
}

void check_writable(const fs::path& file) {
  if (!is_stream(file)) {
    write_beside(file, "", false, false);
  } else if (access(file.c_str(), W_OK) != 0) {
    fail("write", file, errno);
  }
}

void write_atomically(const fs::path& file, std::string_view content, bool owner_only) {
  if (!is_stream(file)) {
    write_beside(file, content, owner_only, true);
  } else if (!Descriptor(file, O_WRONLY).write_all(content)) {
    fail("write", file, errno);
  }
}

}  // namespace pmns::detail
