#include "parallel/exchange.hpp"

#include "parallel/cores.hpp"
#include "parallel/profile.hpp"

namespace pmns::detail {

Exchange::Exchange(int parts)
    : arrivals_(static_cast<std::size_t>(parts)), spins_(parts <= available_cores() ? kSpins : 0) {}

void Exchange::arrive(int index) {
  auto& mine = arrivals_[static_cast<std::size_t>(index)].value;
  mine.store(mine.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void Exchange::wait(int index) {
  const auto mine =
      arrivals_[static_cast<std::size_t>(index)].value.load(std::memory_order_relaxed);
  for (const Counter& other : arrivals_) {
    const auto arrived = [&] {
      return static_cast<std::int32_t>(other.value.load(std::memory_order_acquire) - mine) >= 0;
    };
    if (spin_until(arrived, spins_)) continue;
    const auto start = SteadyClock::now();
    while (!arrived()) std::this_thread::yield();
    const auto waited = SteadyClock::now() - start;
    // No part has more work than part 0, so any wait of its own that outlasts the spinning is a
    // stall. Part 1 watches for part 0 losing its core.
    if (index == 0 || (index == 1 && waited > kLostCore)) stalls_ += waited.count();
  }
}

SteadyClock::duration Exchange::take_stalls() {
  return SteadyClock::duration(stalls_.load(std::memory_order_relaxed) == 0 ? 0
                                                                            : stalls_.exchange(0));
}

void arrive(const Part& part) { part.exchange->arrive(part.index); }

void wait(const Part& part) {
  part.exchange->wait(part.index);
  if (part.profile != nullptr) lap(part, Phase::waiting);
}

}  // namespace pmns::detail
