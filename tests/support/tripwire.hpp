#pragma once
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>

namespace pmns::test {

/// From now on, and after exec, the kernel sends this process `signal` from within each call that
/// causes an inotify event in the folder. So an interrupt lands in the middle of a write, which no
/// timer could arrange. It is for a child process, which exits with 99 if this cannot be set up.
inline void signal_on(const std::filesystem::path& folder, std::uint32_t event, int signal) {
  const int watch = inotify_init();
  if (watch < 0 || inotify_add_watch(watch, folder.c_str(), event) < 0 ||
      fcntl(watch, F_SETFL, O_ASYNC) != 0 || fcntl(watch, F_SETOWN, getpid()) != 0 ||
      fcntl(watch, F_SETSIG, signal) != 0) {
    _exit(99);
  }
}

}  // namespace pmns::test
