#pragma once
#include <array>
#include <chrono>
#include <cstddef>

#include "parallel/job.hpp"

namespace pmns::detail {

/// Where the time of a multiplication goes. Each lap includes one reading of the clock.
struct Profile {
  std::array<double, 4> nanoseconds{};  ///< by Phase
  long laps = 0;
  std::chrono::steady_clock::time_point last;

  void start();
  void lap(Phase phase);
};

}  // namespace pmns::detail
