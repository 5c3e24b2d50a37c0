#include "parallel/openmp.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "parallel/backoff.hpp"
#include "parallel/cores.hpp"
#include "parallel/fork.hpp"
#include "parallel/team.hpp"
#include "parallel/thread.hpp"
#include "simd/rounding.hpp"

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

// OpenMP keeps the threads of each caller's last region, and ends the process if it cannot add to
// them. So a larger region is first tried with threads of our own, whose failure is harmless.
bool start_openmp_threads(int threads) noexcept {
  thread_local int kept = 1;
  if (threads > kept) {
    try {
      const Team trial(std::min(threads, omp_get_thread_limit()), false);
    } catch (const std::exception&) {
      return false;
    }
    const SignalsBlocked blocked;
#pragma omp parallel num_threads(threads)
    asm volatile("");  // An empty region would be dropped.
  }
  kept = threads;
  return true;
}

}  // namespace

std::optional<SteadyClock::duration> OpenMpRegions::run(const Job& job, Profile* profile) noexcept {
  const int threads = exchange_.parts();
  if (omp_in_parallel() != 0 || !start_openmp_threads(threads)) return std::nullopt;
  const bool timed = count_++ % kSample == 0 || wary_ > 0;
  const auto now = [timed] { return timed ? SteadyClock::now() : SteadyClock::time_point{}; };
  std::optional<SteadyClock::duration> inside;
  const auto start = now();
#pragma omp parallel num_threads(threads)
  if (omp_get_num_threads() == threads) {
    const int index = omp_get_thread_num();
    const auto entered = index == 0 ? now() : start;
    thread_local bool pinned = false;
    if (pin_ && index != 0 && !pinned) {
      pin_to_core(index);
      pinned = true;
    }
    const DefaultRounding rounding;
    const Part part{index, threads, &exchange_, index == 0 ? profile : nullptr};
    if (part.profile != nullptr) lap(part, Phase::waiting);
    job.run(job, part);
    arrive(part);
    wait(part);
    if (index == 0) inside = now() - entered;
  }
  if (!inside) return std::nullopt;
  const auto stall = stall_in(now() - start - *inside) + exchange_.take_stalls();
  wary_ = stall > kLostCore ? kWaryRegions : std::max(wary_ - 1, 0);
  return stall;
}

bool run_with_openmp(Task& task, int threads) noexcept {
  thread_local Backoff backoff;
  if (fork_count() != 0 || backoff.resting()) return false;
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
