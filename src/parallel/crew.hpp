#pragma once
#include <atomic>
#include <memory>
#include <pmns/field.hpp>

#include "parallel/exchange.hpp"
#include "parallel/job.hpp"

namespace pmns::detail {

class Team;

/// The threads of a field, under either scheduler.
class Crew {
 public:
  /// Threads that cannot be started are an Error.
  Crew(int threads, Scheduler scheduler, bool pin);
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  /// Runs every part of the job. Returns false, having run none, if the threads are not free.
  bool run(const Job& job, Profile* profile);

 private:
  bool run_on_team(const Job& job, Profile* profile);

  int threads_;
  Scheduler scheduler_;
  bool pin_;
  Exchange openmp_exchange_;
  std::unique_ptr<Team> team_;
  unsigned team_forks_;              ///< fork_count() when the team was started
  std::atomic<unsigned> holder_{0};  ///< 1 + fork_count() while a job runs
};

}  // namespace pmns::detail
