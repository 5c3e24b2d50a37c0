#include "parallel/team.hpp"

#include <pmns/error.hpp>
#include <string>
#include <system_error>

#include "parallel/cores.hpp"
#include "parallel/fork.hpp"
#include "parallel/thread.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {

Team::Team(int threads, bool pin) : exchange_(threads), forks_(fork_count()) {
  members_.reserve(static_cast<std::size_t>(threads));
  for (int index = 1; index < threads; ++index) {
    Member& member = members_.emplace_back(Member{this, index, {}});
    if (const int error = start_thread(member.thread, work, &member)) {
      members_.pop_back();
      stop();
      throw Error("cannot start thread " + std::to_string(index + 1) + " of " +
                  std::to_string(threads) + ": " + std::generic_category().message(error));
    }
    confine(member.thread, pin ? nth_core(index) : allowed_cores());
  }
}

Team::~Team() {
  if (!lost_in_fork()) stop();
}

bool Team::lost_in_fork() const { return forks_ != fork_count(); }

void Team::stop() {
  announce(Job{});
  for (const Member& member : members_) pthread_join(member.thread, nullptr);
}

void Team::announce(const Job& job) {
  order_.job = job;
  ++order_.number.value;
  order_.number.wake();
}

void Team::await_order(std::uint32_t last) {
  const auto announced = [&] {
    return order_.number.value.load(std::memory_order_acquire) != last;
  };
  while (!spin_until(announced, exchange_.spins()) && !yield_until(announced, kAwake)) {
    order_.number.sleep(last, std::chrono::hours(1));
  }
}

void* Team::work(void* member) noexcept {
  Team& team = *static_cast<Member*>(member)->team;
  const Part part{static_cast<Member*>(member)->index, team.exchange_.parts(), &team.exchange_,
                  nullptr};
  const DefaultRounding rounding;
  for (std::uint32_t last = 0;; ++last) {
    team.await_order(last);
    const Job job = team.order_.job;
    if (job.run == nullptr) return nullptr;
    job.run(job, part);
    arrive(part);
  }
}

SteadyClock::duration Team::run(const Job& job, Profile* profile) noexcept {
  announce(job);
  const Part part{0, exchange_.parts(), &exchange_, profile};
  if (profile != nullptr) lap(part, Phase::waiting);
  job.run(job, part);
  arrive(part);
  wait(part);
  return exchange_.take_stalls();
}

}  // namespace pmns::detail
