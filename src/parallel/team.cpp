#include "parallel/team.hpp"

#include <chrono>
#include <pmns/error.hpp>
#include <string>
#include <system_error>

#include "parallel/cores.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

// About 10 microseconds: longer than any wait between two running threads.
constexpr int kSpins = 512;
// Waking a sleeper costs about 50 microseconds, so a worker stays awake for a few times that.
constexpr auto kAwake = std::chrono::microseconds(200);

void relax() {
#if defined(__x86_64__)
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

template <class Condition>
bool spin_until(int spins, Condition holds) {
  for (; !holds(); --spins) {
    if (spins == 0) return false;
    relax();
  }
  return true;
}

}  // namespace

Team::Team(int threads, bool pin)
    : arrivals_(static_cast<std::size_t>(threads)),
      spins_(threads <= available_cores() ? kSpins : 0) {
  workers_.reserve(arrivals_.size());
  try {
    for (int index = 1; index < threads; ++index) {
      workers_.emplace_back([this, index, pin] { work(index, pin); });
    }
  } catch (const std::system_error& error) {
    stop();
    throw Error("cannot start thread " + std::to_string(workers_.size() + 2) + " of " +
                std::to_string(threads) + ": " + error.code().message());
  }
}

Team::~Team() { stop(); }

void Team::abandon(std::unique_ptr<Team> team) {
  // Joining would hang, and destroying a joinable thread aborts. The list keeps it reachable.
  static std::atomic<Team*> abandoned{nullptr};
  if (Team* kept = team.release()) kept->next_abandoned_ = abandoned.exchange(kept);
}

void Team::stop() {
  announce(Job{});
  for (std::thread& worker : workers_) worker.join();
}

void Team::announce(const Job& job) {
  order_.job = job;
  // Sequentially consistent, as in await_order: either we see the sleeper or it sees the order.
  order_.number.fetch_add(1);
  if (sleepers_.value.load() != 0) order_.number.notify_all();
}

void Team::await_order(std::uint32_t last) {
  const auto announced = [&] { return order_.number.load(std::memory_order_acquire) != last; };
  if (spin_until(spins_, announced)) return;
  const auto bedtime = std::chrono::steady_clock::now() + kAwake;
  while (std::chrono::steady_clock::now() < bedtime) {
    std::this_thread::yield();
    if (announced()) return;
  }
  sleepers_.value.fetch_add(1);
  order_.number.wait(last);
  sleepers_.value.fetch_sub(1);
}

void Team::work(int index, bool pin) {
  if (pin) pin_to_core(index);
  const DefaultRounding rounding;
  const Part part{index, static_cast<int>(arrivals_.size()), this, nullptr};
  for (std::uint32_t last = 0;; ++last) {
    await_order(last);
    const Job job = order_.job;
    if (job.run == nullptr) return;
    job.run(job, part);
    arrive(index);
  }
}

void Team::run(const Job& job, Profile* profile) {
  announce(job);
  const Part part{0, static_cast<int>(arrivals_.size()), this, profile};
  if (profile != nullptr) lap(part, Phase::waiting);
  job.run(job, part);
  arrive(0);
  wait(0);
}

void Team::arrive(int index) {
  auto& mine = arrivals_[static_cast<std::size_t>(index)].value;
  mine.store(mine.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void Team::wait(int index) {
  const auto mine =
      arrivals_[static_cast<std::size_t>(index)].value.load(std::memory_order_relaxed);
  for (const Counter& other : arrivals_) {
    const auto arrived = [&] {
      return static_cast<std::int32_t>(other.value.load(std::memory_order_acquire) - mine) >= 0;
    };
    if (spin_until(spins_, arrived)) continue;
    while (!arrived()) std::this_thread::yield();
  }
}

}  // namespace pmns::detail
