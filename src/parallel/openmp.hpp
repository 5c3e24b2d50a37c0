// The only code that starts OpenMP, and only for Scheduler::openmp.
#pragma once
#include <optional>

#include "parallel/job.hpp"
#include "parallel/task.hpp"
#include "parallel/waiting.hpp"

namespace pmns::detail {

/// Runs a job in one parallel region, and returns the time lost to stalls. OpenMP's own barrier is
/// not used inside it: that cannot be split, and spins for milliseconds while another process has
/// the core. Runs and returns nothing if OpenMP grants fewer threads, as inside another region.
std::optional<SteadyClock::duration> run_with_openmp(const Job& job, Exchange& exchange, bool pin,
                                                     Profile* profile) noexcept;

/// Runs a task on the threads that OpenMP grants. Returns false, having run nothing, where a region
/// would do harm: after a fork, if threads cannot start, and for a while after regions have
/// stalled.
bool run_with_openmp(Task& task, int threads) noexcept;

}  // namespace pmns::detail
