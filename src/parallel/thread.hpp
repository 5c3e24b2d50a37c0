// Every thread of the library starts here.
#pragma once
#include <pthread.h>

#include <csignal>

namespace pmns::detail {

/// While it lives, this thread blocks every signal but those that report its own faults. Threads
/// that it starts meanwhile inherit that, and so never take a signal that is meant for the host.
class SignalsBlocked {
 public:
  SignalsBlocked();
  ~SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_{};
};

/// Starts a joinable thread that takes no signals. Returns 0, or the errno of a failure.
[[nodiscard]] int start_thread(pthread_t& thread, void* (*run)(void*), void* argument) noexcept;

}  // namespace pmns::detail
