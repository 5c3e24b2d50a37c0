#pragma once
#include <atomic>
#include <memory>
#include <optional>
#include <pmns/field.hpp>

#include "parallel/backoff.hpp"
#include "parallel/job.hpp"
#include "parallel/openmp.hpp"

namespace pmns::detail {

class Team;

/// Decides where each of a field's jobs runs: on its team, in an OpenMP region, or, if neither is
/// free and keeping up, on the caller alone.
class Dispatcher {
 public:
  /// Threads that cannot be started are an Error. With `insist`, it waits for them however slow.
  Dispatcher(int threads, Scheduler scheduler, bool pin, bool insist);
  ~Dispatcher();
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  /// Runs every part of the job, or runs none and returns false. A job may not throw.
  bool run(const Job& job, Profile* profile) noexcept;

 private:
  /// The time lost to stalls, or nothing if the job was not run.
  std::optional<SteadyClock::duration> try_threads(const Job& job, Profile* profile) noexcept;

  OpenMpRegions regions_;
  int threads_;
  Scheduler scheduler_;
  bool pin_;
  bool insist_;
  std::unique_ptr<Team> team_;
  Backoff backoff_;
  std::atomic<unsigned> holder_{0};  ///< 1 + fork_count() while a job runs
};

}  // namespace pmns::detail
