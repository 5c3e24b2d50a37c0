// The only code that starts OpenMP, and only for Scheduler::openmp.
#pragma once
#include <optional>

#include "parallel/exchange.hpp"
#include "parallel/job.hpp"
#include "parallel/task.hpp"
#include "parallel/waiting.hpp"

namespace pmns::detail {

/// Runs each job in one parallel region, for one caller at a time. OpenMP's own barrier is not used
/// inside it: that cannot be split, and spins for milliseconds while another process has the core.
class OpenMpRegions {
 public:
  OpenMpRegions(int threads, bool pin) : exchange_(threads), pin_(pin) {}

  /// Returns the time lost to stalls. Runs and returns nothing if OpenMP grants fewer threads, as
  /// inside another region.
  std::optional<SteadyClock::duration> run(const Job& job, Profile* profile) noexcept;

 private:
  Exchange exchange_;
  bool pin_;
  unsigned count_ = 0;
  int wary_ = 0;  ///< The regions left that are all timed
};

/// Runs a task on the threads that OpenMP grants. Returns false, having run nothing, where a region
/// would do harm: after a fork, if threads cannot start, and for a while after regions have
/// stalled.
bool run_with_openmp(Task& task, int threads) noexcept;

}  // namespace pmns::detail
