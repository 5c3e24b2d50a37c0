#pragma once
#include <atomic>
#include <cstdint>
#include <vector>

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
  void arrive(int index);
  void wait(int index) const;

  /// Whether the condition came true while spinning was worthwhile.
  template <class Condition>
  bool spin_until(Condition holds) const {
    for (int left = spins_; !holds(); --left) {
      if (left == 0) return false;
      relax();
    }
    return true;
  }

 private:
  static void relax();

  std::vector<Counter> arrivals_;
  int spins_;
};

}  // namespace pmns::detail
