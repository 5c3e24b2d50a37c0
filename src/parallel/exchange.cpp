#include "parallel/exchange.hpp"

#include <thread>

#include "parallel/cores.hpp"
#include "parallel/profile.hpp"

namespace pmns::detail {
namespace {

// About 10 microseconds: longer than any wait between two running threads.
constexpr int kSpins = 512;

}  // namespace

Exchange::Exchange(int parts)
    : arrivals_(static_cast<std::size_t>(parts)), spins_(parts <= available_cores() ? kSpins : 0) {}

void Exchange::relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

void Exchange::arrive(int index) {
  auto& mine = arrivals_[static_cast<std::size_t>(index)].value;
  mine.store(mine.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void Exchange::wait(int index) const {
  const auto mine =
      arrivals_[static_cast<std::size_t>(index)].value.load(std::memory_order_relaxed);
  for (const Counter& other : arrivals_) {
    const auto arrived = [&] {
      return static_cast<std::int32_t>(other.value.load(std::memory_order_acquire) - mine) >= 0;
    };
    if (spin_until(arrived)) continue;
    while (!arrived()) std::this_thread::yield();
  }
}

void arrive(const Part& part) { part.exchange->arrive(part.index); }

void wait(const Part& part) {
  part.exchange->wait(part.index);
  if (part.profile != nullptr) lap(part, Phase::waiting);
}

}  // namespace pmns::detail
