#include "parallel/thread.hpp"

#include <initializer_list>

namespace pmns::detail {

SignalsBlocked::SignalsBlocked() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
    sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

int start_thread(pthread_t& thread, void* (*run)(void*), void* argument) noexcept {
  const SignalsBlocked blocked;
  return pthread_create(&thread, nullptr, run, argument);
}

}  // namespace pmns::detail
