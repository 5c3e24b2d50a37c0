// Every thread of the library starts in threads.cpp, or in a region of openmp.cpp.
#pragma once
#include <pthread.h>

namespace pmns::detail {

/// Starts a joinable thread that takes no signal of the host's. Returns 0, or a failure's errno.
[[nodiscard]] int start_thread(pthread_t& thread, void* (*run)(void*), void* argument) noexcept;

/// How many forks separate this process from the one that loaded the library. A child has none of
/// its parent's threads, and GCC's OpenMP would wait for them for ever.
unsigned fork_count();

/// Work that any number of threads can join, late or never: each takes pieces until none is left.
class Task {
 public:
  /// Runs on the calling thread. When it returns, every piece has been taken.
  virtual void lead() noexcept = 0;
  virtual void help() noexcept = 0;

 protected:
  ~Task() = default;
};

/// Offers the task to as many as `threads` - 1 of the process's workers, and leads it. It waits
/// only for those that have begun, and does without any that are busy or cannot start. Workers
/// start on demand, and end after a second without work or when the library is unloaded.
void run_on_pool(Task& task, int threads) noexcept;

/// Runs a task on the threads that OpenMP grants. Returns false, having run nothing, where a region
/// would do harm: after a fork, if threads cannot start, and for a while after regions have
/// stalled.
bool run_with_openmp(Task& task, int threads) noexcept;

}  // namespace pmns::detail
