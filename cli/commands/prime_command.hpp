// The command prime, apart from the parsing of its arguments.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

namespace pmns::cli {

struct PrimeRequest {
  std::string number;       ///< to test, unless there are `bits`
  std::optional<int> bits;  ///< of a prime to find, at least 2
  bool safe = false;
  std::optional<std::uint64_t> seed;
  int threads = 1;
  bool hex = false;
};

/// Returns the exit status.
int run_prime(const PrimeRequest& request);

}  // namespace pmns::cli
