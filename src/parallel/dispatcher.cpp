#include "parallel/dispatcher.hpp"

#include <exception>

#include "parallel/fork.hpp"
#include "parallel/profile.hpp"
#include "parallel/tally.hpp"
#include "parallel/team.hpp"

namespace pmns::detail {

// OpenMP ends the process when it cannot start a thread, and does not survive a fork. So it gets a
// team too, which reports the first case and takes over in the second. An unused team sleeps.
Dispatcher::Dispatcher(int threads, Scheduler scheduler, bool pin, bool insist)
    : regions_(threads, pin),
      threads_(threads),
      scheduler_(scheduler),
      pin_(pin),
      insist_(insist),
      team_(std::make_unique<Team>(threads, pin)) {}

Dispatcher::~Dispatcher() = default;

bool Dispatcher::run(const Job& job, Profile* profile) noexcept {
  std::optional<SteadyClock::duration> stall;
  // A holder from before a fork is a thread that this process does not have.
  const unsigned me = fork_count() + 1;
  if (holder_.exchange(me, std::memory_order_acquire) != me) {
    if (insist_ || !backoff_.resting()) stall = try_threads(job, profile);
    if (stall && stall->count() != 0) backoff_.add_stall(*stall);
    holder_.store(0, std::memory_order_release);
  }
  tally().add(stall ? threads_ : 1);
  if (stall && profile != nullptr) profile->lap(Phase::waiting);
  return stall.has_value();
}

std::optional<SteadyClock::duration> Dispatcher::try_threads(const Job& job,
                                                             Profile* profile) noexcept {
  if (scheduler_ == Scheduler::openmp && fork_count() == 0) return regions_.run(job, profile);
  if (team_ != nullptr && team_->lost_in_fork()) {
    try {
      team_ = std::make_unique<Team>(threads_, pin_);
    } catch (const std::exception&) {
      team_.reset();  // A child that may not start threads computes alone.
    }
  }
  // A worker takes far longer to wake than the caller takes to do the job.
  if (team_ == nullptr || !(team_->rouse() || insist_)) return std::nullopt;
  return team_->run(job, profile);
}

}  // namespace pmns::detail
