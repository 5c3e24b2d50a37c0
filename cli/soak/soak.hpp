#pragma once
#include <cstdint>

namespace pmns::cli {

inline constexpr int kSmallestSoakBits = 3;

struct SoakOptions {
  std::uint64_t seed = 1;
  std::int64_t multiplications = 1'000'000;
  int max_bits = 2048;
};

/// Runs random programs against GMP on fresh primes, over every method, instruction set and
/// scheduler, and prints the counts. The first disagreement is a CheckFailed.
void run_soak(const SoakOptions& options);

}  // namespace pmns::cli
