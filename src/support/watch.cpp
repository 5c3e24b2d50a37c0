#include <ctime>
#include <pmns/watch.hpp>

namespace pmns {
namespace {

// A quarter of the cost of steady_clock, and right to a few milliseconds.
std::chrono::nanoseconds coarse_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

constinit thread_local Watch* Watch::current = nullptr;

Watch::Watch(std::function<void()> poll)
    : poll_(std::move(poll)),
      before_(current),
      owner_(std::this_thread::get_id()),
      due_(coarse_now() + kInterval) {
  current = poll_ ? this : nullptr;
}

void Watch::check() {
  if (stopped_) std::rethrow_exception(cause_);
  if (std::this_thread::get_id() != owner_ || coarse_now() < due_) return;
  try {
    poll_();
  } catch (...) {
    cause_ = std::current_exception();
    stopped_ = true;
    throw;
  }
  due_ = coarse_now() + kInterval;
}

}  // namespace pmns
