#include "parallel/crew.hpp"

#include <pmns/error.hpp>

#include "parallel/fork.hpp"
#include "parallel/openmp.hpp"
#include "parallel/profile.hpp"
#include "parallel/team.hpp"

namespace pmns::detail {

// OpenMP ends the process when it cannot start a thread, and does not survive a fork. So it gets a
// team too, which reports the first case and takes over in the second. An unused team sleeps.
Crew::Crew(int threads, Scheduler scheduler, bool pin)
    : threads_(threads),
      scheduler_(scheduler),
      pin_(pin),
      openmp_exchange_(threads),
      team_(std::make_unique<Team>(threads, pin)),
      team_forks_(fork_count()) {}

Crew::~Crew() {
  if (team_forks_ != fork_count()) Team::abandon(std::move(team_));
}

bool Crew::run(const Job& job, Profile* profile) {
  // A holder from before a fork is a thread that this process does not have.
  const unsigned me = fork_count() + 1;
  if (holder_.exchange(me, std::memory_order_acquire) == me) return false;
  const bool done = scheduler_ == Scheduler::openmp && fork_count() == 0
                        ? run_with_openmp(job, openmp_exchange_, pin_, profile)
                        : run_on_team(job, profile);
  holder_.store(0, std::memory_order_release);
  if (done && profile != nullptr) profile->lap(Phase::waiting);
  return done;
}

bool Crew::run_on_team(const Job& job, Profile* profile) {
  if (team_forks_ != fork_count()) {
    Team::abandon(std::move(team_));
    team_forks_ = fork_count();
    try {
      team_ = std::make_unique<Team>(threads_, pin_);
    } catch (const Error&) {
      return false;  // A child that may not start threads computes alone.
    }
  }
  if (team_ == nullptr) return false;
  team_->run(job, profile);
  return true;
}

}  // namespace pmns::detail
