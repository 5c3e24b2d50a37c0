#pragma once
#include <algorithm>

#include "parallel/waiting.hpp"

namespace pmns::detail {

/// Says when to stop sharing work. A stall is a wait for a thread that has lost its core. Stalls
/// are a debt that drains as time passes, and while the debt is high the caller works alone.
class Backoff {
 public:
  void add_stall(SteadyClock::duration stall, SteadyClock::time_point now = SteadyClock::now()) {
    drained_ = std::min(std::max(drained_, now) + kDrain * stall, now + kLongestRest);
    if (drained_ > now + kDrain * kAllowance) {
      resting_ = true;
      resume_ = drained_ - kDrain * kAllowance / 2;
    }
  }

  /// Reads the clock only during a rest.
  bool resting() { return resting_ && resting_at(SteadyClock::now()); }
  bool resting_at(SteadyClock::time_point now) { return resting_ = now < resume_; }

 private:
  // In the long run, stalls take one part in this many of the time.
  static constexpr int kDrain = 8;
  // Two time slices, so that a passing task on a quiet machine starts no rest.
  static constexpr std::chrono::milliseconds kAllowance{8};
  // One long stall, as when the process was stopped, says little about the future.
  static constexpr std::chrono::milliseconds kLongestRest{400};

  SteadyClock::time_point drained_{};
  SteadyClock::time_point resume_{};
  bool resting_ = false;
};

}  // namespace pmns::detail
