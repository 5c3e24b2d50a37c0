#pragma once
#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "parallel/exchange.hpp"
#include "parallel/job.hpp"

namespace pmns::detail {

/// Persistent threads for one caller at a time, who runs part 0. Between jobs they spin, then
/// yield, and then sleep.
class Team {
 public:
  Team(int threads, bool pin);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// Gives up a team whose threads stayed behind in the parent process.
  static void abandon(std::unique_ptr<Team> team);

  void run(const Job& job, Profile* profile);

 private:
  struct alignas(128) Order {
    std::atomic<std::uint32_t> number{0};
    Job job{};  ///< No function: stop.
  };

  void work(int index, bool pin);
  void await_order(std::uint32_t last);
  void announce(const Job& job);
  void stop();

  Order order_;
  Counter sleepers_;
  Exchange exchange_;
  std::vector<std::thread> workers_;
  Team* next_abandoned_ = nullptr;
};

}  // namespace pmns::detail
