// One multiplication on several threads.
#pragma once

#include "parallel/batch.hpp"
#include "parallel/cores.hpp"
#include "parallel/job.hpp"
#include "parallel/threads.hpp"
#include "parallel/waiting.hpp"
#include "support/probe.hpp"

namespace pmns::detail {

/// A barrier in two halves, so that work can hide its latency. A waiting thread spins briefly and
/// then yields. With more threads than cores it never spins.
class Barrier final : public Exchange {
 public:
  explicit Barrier(int parts)
      : arrivals_(static_cast<std::size_t>(parts)),
        spins_(parts <= available_cores() ? kSpins : 0) {}

  [[nodiscard]] int parts() const { return static_cast<int>(arrivals_.size()); }
  [[nodiscard]] int spins() const { return spins_; }

  void arrive(int part) override {
    auto& mine = arrivals_[static_cast<std::size_t>(part)].value;
    mine.store(mine.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  void finish(int part, Phase /*phase*/, bool then_wait) override {
    if (then_wait) wait(part);
  }

  void wait(int part) {
    const auto mine =
        arrivals_[static_cast<std::size_t>(part)].value.load(std::memory_order_relaxed);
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
      if (part == 0 || (part == 1 && waited > kLostCore)) stalls_ += waited.count();
    }
  }

  /// The time lost to parts that had no core, since the last call.
  SteadyClock::duration take_stalls() {
    const bool none = stalls_.load(std::memory_order_relaxed) == 0;
    return SteadyClock::duration(none ? 0 : stalls_.exchange(0));
  }

 private:
  /// Two cache lines to itself, because CPUs prefetch lines in pairs.
  struct alignas(128) Counter {
    std::atomic<std::uint32_t> value{0};
  };

  std::vector<Counter> arrivals_;
  int spins_;
  std::atomic<SteadyClock::rep> stalls_{0};
};

/// Threads that run the parts of a job in step, for one caller at a time, who runs part 0.
class Crew {
 public:
  virtual ~Crew() = default;
  /// Returns the time lost to stalls, or nothing if it ran no part. With `insist`, it waits for
  /// threads that must first wake.
  virtual std::optional<SteadyClock::duration> run(const Job& job, bool insist) noexcept = 0;
};

/// Threads that cannot be started are an Error. With `pin`, thread i keeps to the i-th core.
std::unique_ptr<Crew> pthread_team(int threads, bool pin);
std::unique_ptr<Crew> openmp_regions(int threads);

/// Decides where each of a field's jobs runs: on its threads, or, unless they are free and keeping
/// up, on the caller alone.
class Dispatcher {
 public:
  /// With `insist`, it waits for them however slow.
  Dispatcher(Threads threads, bool pin, bool insist)
      : count_(threads.count),
        insist_(insist),
        crew_(threads.scheduler == Scheduler::openmp ? openmp_regions(count_)
                                                     : pthread_team(count_, pin)) {}

  /// Runs every part of the job, or runs none and returns false. A job may not throw.
  bool run(const Job& job) noexcept {
    if (in_batch) return false;
    std::optional<SteadyClock::duration> stall;
    // A holder from before a fork is a thread that this process does not have.
    const unsigned me = fork_count() + 1;
    if (holder_.exchange(me, std::memory_order_acquire) != me) {
      if (insist_ || !backoff_.resting()) stall = crew_->run(job, insist_);
      if (stall && stall->count() != 0) backoff_.add_stall(*stall);
      holder_.store(0, std::memory_order_release);
    }
    tell_probe(&Probe::shared, stall ? count_ : 1);
    return stall.has_value();
  }

 private:
  int count_;
  bool insist_;
  std::unique_ptr<Crew> crew_;
  Backoff backoff_;
  std::atomic<unsigned> holder_{0};  ///< 1 + fork_count() while a job runs
};

}  // namespace pmns::detail
