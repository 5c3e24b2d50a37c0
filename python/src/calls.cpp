#include "python/src/calls.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <pmns/watch.hpp>

#include "python/src/module.hpp"

namespace pmns::python {
namespace {

thread_local PyThreadState* released_state = nullptr;

// Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown with pthread_exit.
// Unwinding through the binding would abort the process, so the thread waits for the end instead.
template <class Call>
void unless_shutting_down(const Call& call) {
  try {
    call();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

void take_gil() {
  unless_shutting_down([] { PyEval_RestoreThread(released_state); });
}

void release_gil() { released_state = PyEval_SaveThread(); }

template <auto Enter, auto Leave>
struct Scope {
  Scope() { Enter(); }
  ~Scope() { Leave(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
};

}  // namespace

void run_released(const std::function<void()>& body) {
  const Scope<release_gil, take_gil> released;
  Watch watch([] { with_gil(check_signals); });
  body();
}

void with_gil(const std::function<void()>& body) {
  Watch suspended(nullptr);
  const Scope<take_gil, release_gil> held;
  unless_shutting_down(body);
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace pmns::python
