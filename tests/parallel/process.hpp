// Other processes, and this one's threads, for the tests of what the library does to its host.
#pragma once
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>

namespace pmns::test {

inline bool holds_in_a_child(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

/// Runs the check in a new copy of this program, which has never forked or started a thread.
inline void expect_in_a_new_process(const std::function<bool()>& check) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(
      {
        alarm(60);
        _exit(check() ? 0 : 1);
      },
      testing::ExitedWithCode(0), "");
}

inline long thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// Waits up to half a minute.
inline bool soon(const std::function<bool()>& holds) {
  for (int i = 0; i < 30000; ++i, usleep(1000)) {
    if (holds()) return true;
  }
  return false;
}

/// From now on no thread can start, because its stack cannot be mapped.
inline void forbid_threads() {
  pthread_attr_t unmappable;
  pthread_attr_init(&unmappable);
  pthread_attr_setstacksize(&unmappable, std::size_t{1} << 60);
  pthread_setattr_default_np(&unmappable);
}

}  // namespace pmns::test
