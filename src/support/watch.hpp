// Cooperative interruption, for a host such as Python that must answer Ctrl-C during a long call.
#pragma once
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

namespace pmns::detail {

/// Calls `poll` now and then, on the thread that made the watch. Once that has thrown, every
/// checkpoint under the watch throws the same, on any thread. It must not throw an Error, which the
/// library may catch. The destination of an interrupted call holds no meaningful value.
class Watch {
 public:
  /// Long enough that a poll which waits 5 ms for Python's lock costs under 3%.
  static constexpr std::chrono::milliseconds kInterval{200};

  explicit Watch(std::function<void()> poll);
  void check();

 private:
  std::function<void()> poll_;
  std::thread::id owner_;
  std::chrono::nanoseconds due_;
  std::exception_ptr cause_;
  std::atomic<bool> stopped_{false};
};

/// Puts this thread under a watch, or under none, for as long as it lives.
class Watched {
 public:
  explicit Watched(Watch* watch) : before_(current_) { current_ = watch; }
  ~Watched() { current_ = before_; }
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;

  static Watch* current() { return current_; }

 private:
  static inline constinit thread_local Watch* current_ = nullptr;
  Watch* before_;
};

/// A loop that can run for a tenth of a second calls this, at places that depend on no secret. It
/// costs a load, and under a watch about 10 ns.
inline void checkpoint() {
  if (Watch* watch = Watched::current()) watch->check();
}

}  // namespace pmns::detail
