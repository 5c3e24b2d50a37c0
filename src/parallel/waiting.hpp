// How a thread waits for another, and when it stops doing so.
#pragma once
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <thread>

namespace pmns::detail {

using SteadyClock = std::chrono::steady_clock;

/// About 10 microseconds: longer than any wait between two running parts of one multiplication.
inline constexpr int kSpins = 512;

/// Waking a sleeper costs about 50 microseconds, so a worker stays awake for a few times that.
inline constexpr std::chrono::microseconds kAwake{200};

/// A wait longer than this is for a thread that has lost its core, and not for one with more to do.
inline constexpr std::chrono::microseconds kLostCore{500};

/// Whether the condition came true within that many spins. The thread keeps its core.
template <class Condition>
bool spin_until(Condition holds, int spins = kSpins) {
  for (; !holds(); --spins) {
    if (spins == 0) return false;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
  return true;
}

/// Whether it came true within that time. Any other thread that wants the core gets it, and may
/// keep it for a whole time slice.
template <class Condition>
bool yield_until(Condition holds, SteadyClock::duration limit) {
  const auto end = SteadyClock::now() + limit;
  while (!holds()) {
    if (SteadyClock::now() >= end) return false;
    std::this_thread::yield();
  }
  return true;
}

/// A word on which threads can sleep. Unlike std::atomic::wait, a sleep has a time limit and ends
/// at any `wake`. It holds no lock, so a fork cannot leave it held.
struct Beacon {
  /// Write it with sequential consistency and then `wake`: either that sees the sleeper, or the
  /// sleeper sees the value.
  std::atomic<std::uint32_t> value{0};
  std::atomic<std::uint32_t> sleepers{0};

  /// Sleeps if the value is still `seen`. Returns false if the whole time passed.
  bool sleep(std::uint32_t seen, std::chrono::milliseconds limit) {
    const timespec timeout{limit.count() / 1000, limit.count() % 1000 * 1000000};
    ++sleepers;
    const bool expired = value == seen &&
                         syscall(SYS_futex, &value, FUTEX_WAIT_PRIVATE, seen, &timeout) != 0 &&
                         errno == ETIMEDOUT;
    --sleepers;
    return !expired;
  }

  /// Returns whether any thread was asleep, or is still waking.
  bool wake() {
    if (sleepers == 0) return false;
    syscall(SYS_futex, &value, FUTEX_WAKE_PRIVATE, INT_MAX);
    return true;
  }
};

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
