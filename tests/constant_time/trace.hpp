// Checks constant time on the real CPU, by stepping through two runs one instruction at a time.
#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace pmns::test {

using Secret = std::span<const std::uint8_t>;

struct Comparison {
  std::size_t steps = 0;
  /// Empty if the runs match. Otherwise it starts with "branch", "address" or "unchecked", and
  /// gives the place as addr2line takes it.
  std::string difference{};
};

/// Runs the action in two copies of this process, one with a secret of zeros and one with random
/// bytes, and compares every instruction and every address that it reads or writes.
Comparison compare_traces(std::size_t secret_bytes, const std::function<void(Secret)>& action);

}  // namespace pmns::test
