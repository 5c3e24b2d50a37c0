#include "parallel/team.hpp"

#include <chrono>
#include <pmns/error.hpp>
#include <string>
#include <system_error>

#include "parallel/cores.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

// Waking a sleeper costs about 50 microseconds, so a worker stays awake for a few times that.
constexpr auto kAwake = std::chrono::microseconds(200);

}  // namespace

Team::Team(int threads, bool pin) : exchange_(threads) {
  workers_.reserve(static_cast<std::size_t>(threads));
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
  if (exchange_.spin_until(announced)) return;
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
  const Part part{index, exchange_.parts(), &exchange_, nullptr};
  for (std::uint32_t last = 0;; ++last) {
    await_order(last);
    const Job job = order_.job;
    if (job.run == nullptr) return;
    job.run(job, part);
    arrive(part);
  }
}

void Team::run(const Job& job, Profile* profile) {
  announce(job);
  const Part part{0, exchange_.parts(), &exchange_, profile};
  if (profile != nullptr) lap(part, Phase::waiting);
  job.run(job, part);
  arrive(part);
  wait(part);
}

}  // namespace pmns::detail
