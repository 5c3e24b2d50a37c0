// Interruption, for a host such as Python that must answer Ctrl-C during a long call.
#pragma once
#include <pmns/export.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

namespace pmns {

/// While it lives, the long calls of this thread call `poll` now and then. If that throws, the call
/// and all its threads stop and throw the same, and its destination holds no meaningful value.
class PMNS_API Watch {
 public:
  /// Long enough that a poll which waits 5 ms for Python's lock costs under 3%.
  static constexpr std::chrono::milliseconds kInterval{200};

  /// `poll` must not throw an Error, which the library may catch. An empty one only suspends the
  /// watch that was there before.
  explicit Watch(std::function<void()> poll);
  ~Watch() { current = before_; }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  /// The library's own: the watch that this thread works under, and a chance for it to stop that.
  static constinit thread_local Watch* current;
  void check();

 private:
  std::function<void()> poll_;
  Watch* before_;
  std::thread::id owner_;
  std::chrono::nanoseconds due_;
  std::exception_ptr cause_;
  std::atomic<bool> stopped_{false};
};

}  // namespace pmns
