#pragma once
#include <pthread.h>

#include <vector>

#include "parallel/beacon.hpp"
#include "parallel/exchange.hpp"
#include "parallel/job.hpp"

namespace pmns::detail {

/// Persistent threads that run the parts of a job in step, for one caller at a time, who runs part
/// 0. Between jobs they spin, then yield, and then sleep.
class Team {
 public:
  /// Threads that cannot be started are an Error.
  Team(int threads, bool pin);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// Whether the threads stayed behind in a parent process. Such a team can only be destroyed.
  [[nodiscard]] bool lost_in_fork() const;

  /// Wakes any worker that sleeps, and returns whether all were awake already.
  bool rouse() { return !order_.number.wake(); }

  /// Returns the time lost to stalls.
  SteadyClock::duration run(const Job& job, Profile* profile) noexcept;

 private:
  struct alignas(128) Order {
    Beacon number;
    Job job{};  ///< No function: stop.
  };
  struct Member {
    Team* team;
    int index;
    pthread_t thread;
  };

  static void* work(void* member) noexcept;
  void await_order(std::uint32_t last);
  void announce(const Job& job);
  void stop();

  Order order_;
  Exchange exchange_;
  std::vector<Member> members_;
  unsigned forks_;
};

}  // namespace pmns::detail
