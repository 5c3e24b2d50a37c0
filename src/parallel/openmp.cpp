
// The only code that starts OpenMP, and only for Scheduler::openmp.
#include <omp.h>

#include <latch>

#include "parallel/dispatcher.hpp"
#include "simd/rounding.hpp"
#include "support/signals.hpp"

namespace pmns::detail {
namespace {

// Entering and leaving a region takes a few microseconds when all its threads are running.
SteadyClock::duration stall_in(SteadyClock::duration overhead) {
  return overhead > std::chrono::microseconds(20) ? overhead : SteadyClock::duration::zero();
}

// A stall on the way into or out of a region shows only on the clock, and reading that slows a
// multiplication by about 5%. So only one region in kSample is timed, until a thread loses its
// core. Then the next kWaryRegions are, which outlast several time slices.
constexpr unsigned kSample = 16;
constexpr int kWaryRegions = 8192;

// Whether that many more threads can live at once.
bool has_room_for(int threads) {
  std::latch all_tried(1);
  const auto stay = [](void* latch) -> void* {
    return static_cast<std::latch*>(latch)->wait(), nullptr;
  };
  std::array<pthread_t, kMaxThreads> trial{};
  const auto end = trial.begin() + threads;
  auto next = trial.begin();
  while (next != end && start_thread(*next, stay, &all_tried) == 0) ++next;
  all_tried.count_down();
  std::for_each(trial.begin(), next, [](pthread_t thread) { pthread_join(thread, nullptr); });
  return next == end;
}

// OpenMP keeps the threads of each caller's last region, and ends the process if it cannot add to
// them. Nor do they survive a fork.
bool start_openmp_threads(int threads) noexcept {
  thread_local int kept = 1;
  if (fork_count() != 0) return false;
  if (threads > kept) {
    if (!has_room_for(std::min(threads, omp_get_thread_limit()) - 1)) return false;
    const SignalsBlocked blocked;
#pragma omp parallel num_threads(threads)
    asm volatile("");  // An empty region would be dropped.
  }
  kept = threads;
  return true;
}

// One parallel region for each job. OpenMP's own barrier is not used inside it: that cannot be
// split, and spins for milliseconds while another process has the core.
class Regions final : public Crew {
 public:
  explicit Regions(int threads) : barrier_(threads) {}

  std::optional<SteadyClock::duration> run(const Job& job, bool /*insist*/) noexcept override {
    const int threads = barrier_.parts();
    if (omp_in_parallel() != 0 || !start_openmp_threads(threads)) return std::nullopt;
    const bool timed = count_++ % kSample == 0 || wary_ > 0;
    const auto now = [timed] { return timed ? SteadyClock::now() : SteadyClock::time_point{}; };
    std::optional<SteadyClock::duration> inside;
    const auto start = now();
#pragma omp parallel num_threads(threads)
    if (omp_get_num_threads() == threads) {
      const int part = omp_get_thread_num();
      const auto entered = part == 0 ? now() : start;
      const DefaultRounding rounding;
      job.run(job, {part, threads, &barrier_});
      barrier_.arrive(part);
      barrier_.wait(part);
      if (part == 0) inside = now() - entered;
    }
    if (!inside) return std::nullopt;
    const auto stall = stall_in(now() - start - *inside) + barrier_.take_stalls();
    wary_ = stall > kLostCore ? kWaryRegions : std::max(wary_ - 1, 0);
    return stall;
  }

 private:
  Barrier barrier_;
  unsigned count_ = 0;
  int wary_ = 0;  // The regions left that are all timed
};

}  // namespace

std::unique_ptr<Crew> openmp_regions(int threads) { return std::make_unique<Regions>(threads); }

bool run_with_openmp(Task& task, int threads) noexcept {
  thread_local Backoff backoff;
  if (backoff.resting()) return false;
  if (omp_in_parallel() != 0) {
    task.lead();
    return true;
  }
  if (!start_openmp_threads(threads)) return false;
  SteadyClock::duration entering{};
  SteadyClock::duration leading{};
  SteadyClock::time_point led;
  const auto start = SteadyClock::now();
#pragma omp parallel num_threads(threads)
  if (omp_get_thread_num() == 0) {
    entering = SteadyClock::now() - start;
    task.lead();
    led = SteadyClock::now();
    leading = led - start - entering;
  } else {
    const DefaultRounding rounding;
    task.help();
  }
  // The last piece of a helper may well take as long as all those of the leader.
  const auto leaving = std::max(SteadyClock::now() - led - leading, SteadyClock::duration::zero());
  if (const auto stall = stall_in(entering + leaving); stall.count() != 0) backoff.add_stall(stall);
  return true;
}

}  // namespace pmns::detail
