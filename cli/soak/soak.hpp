#pragma once
#include <cstdint>
#include <string>

namespace pmns::cli {

/// Of a prime.
inline constexpr int kSmallestSoakBits = 3;

struct SoakOptions {
  std::uint64_t seed = 1;
  std::int64_t multiplications = 1'000'000;
  int max_bits = 2048;
  int min_bits = 1;
  bool no_pmns = false;
  std::string method{};  ///< If not empty, the only PMNS method, and no integer method runs.
};

/// Runs random programs and calls against GMP on fresh moduli, over every method, instruction
/// set and scheduler, and prints the counts. The first disagreement is a CheckFailed.
void run_soak(const SoakOptions& options);

}  // namespace pmns::cli
