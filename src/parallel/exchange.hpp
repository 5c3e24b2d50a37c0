#pragma once
#include <atomic>
#include <cstdint>
#include <vector>

#include "parallel/waiting.hpp"

namespace pmns::detail {

/// Two cache lines to itself, because CPUs prefetch lines in pairs.
struct alignas(128) Counter {
  std::atomic<std::uint32_t> value{0};
};

/// A barrier in two halves, so that work can hide its latency. A waiting thread spins briefly and
/// then yields. With more threads than cores it never spins.
class Exchange {
 public:
  explicit Exchange(int parts);

  [[nodiscard]] int parts() const { return static_cast<int>(arrivals_.size()); }
  [[nodiscard]] int spins() const { return spins_; }
  void arrive(int index);
  void wait(int index);

  /// The time lost to parts that had no core, since the last call.
  SteadyClock::duration take_stalls();

 private:
  std::vector<Counter> arrivals_;
  int spins_;
  std::atomic<SteadyClock::rep> stalls_{0};
};

}  // namespace pmns::detail
