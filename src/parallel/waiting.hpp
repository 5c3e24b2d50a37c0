// How a thread waits for another without sleeping.
#pragma once
#include <chrono>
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

}  // namespace pmns::detail
