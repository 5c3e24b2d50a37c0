#pragma once
#include <atomic>
#include <chrono>
#include <cstdint>

namespace pmns::detail {

/// A word on which threads can sleep. Unlike std::atomic::wait, a sleep has a time limit and ends
/// at any `wake`. It holds no lock, so a fork cannot leave it held.
class Beacon {
 public:
  /// Write it with sequential consistency and then `wake`: either that sees the sleeper, or the
  /// sleeper sees the value.
  std::atomic<std::uint32_t> value{0};

  /// Sleeps if the value is still `seen`. Returns false if the whole time passed.
  bool sleep(std::uint32_t seen, std::chrono::milliseconds limit);
  /// Returns whether any thread was asleep, or is still waking.
  bool wake();
  /// For a child after a fork, which has none of the sleepers.
  void reset();

 private:
  std::atomic<std::uint32_t> sleepers_{0};
};

}  // namespace pmns::detail
