// Strikes the numbers with a small factor out of an arithmetic progression.
#pragma once
#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace pmns::detail {

/// The candidates are start + 2i for an odd start, or for safe primes start + 4i, where start is 3
/// modulo 4.
struct Progression {
  mpz_class start;
  std::size_t count = 0;
  bool safe = false;

  [[nodiscard]] unsigned long step() const { return safe ? 4 : 2; }
  [[nodiscard]] mpz_class operator[](std::size_t i) const { return start + step() * i; }
};

inline constexpr std::uint64_t kMaxSieveLimit = std::uint64_t{1} << 32;

/// The i, in order, for which no odd prime below `limit` divides the candidate p, nor for safe
/// primes (p - 1) / 2. The caller's thread calls `progress`, if there is one, with the fraction
/// done.
std::vector<std::size_t> survivors(const Progression& candidates, std::uint64_t limit, int threads,
                                   const std::function<void(double)>& progress = {});

}  // namespace pmns::detail
