#pragma once
#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "parallel/crew.hpp"

namespace pmns::detail {

/// Persistent threads for one caller at a time, who runs part 0. They spin briefly, then yield,
/// then sleep. With more threads than cores they never spin.
class Team final : public Exchange {
 public:
  Team(int threads, bool pin);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// Gives up a team whose threads stayed behind in the parent process.
  static void abandon(std::unique_ptr<Team> team);

  void run(const Job& job, Profile* profile);
  void arrive(int index) override;
  void wait(int index) override;

 private:
  // Two lines apart, because CPUs prefetch lines in pairs.
  struct alignas(128) Order {
    std::atomic<std::uint32_t> number{0};
    Job job{};  ///< No function: stop.
  };
  struct alignas(128) Counter {
    std::atomic<std::uint32_t> value{0};
  };

  void work(int index, bool pin);
  void await_order(std::uint32_t last);
  void announce(const Job& job);
  void stop();

  Order order_;
  Counter sleepers_;
  std::vector<Counter> arrivals_;
  std::vector<std::thread> workers_;
  int spins_;
  Team* next_abandoned_ = nullptr;
};

}  // namespace pmns::detail
