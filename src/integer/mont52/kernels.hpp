// What mont52 hands to its kernels. docs/internals/integer.md has the bounds.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// Past this many vectors of eight digits, twin is as fast.
inline constexpr int kMaxMont52Vectors = 10;

/// A number is whole vectors of digits below 2^52. With R = 2^(52 digits), 4n is at most R.
struct Mont52System {
  int digits;
  std::uint64_t negated_inverse;  ///< -1/n mod 2^52
  const Word* modulus;
  const Word* twice_modulus;
};

struct Mont52Product {
  Word* r;
  const Word* a;
  const Word* b;
  const Mont52System* system;
};

/// Past this many vectors, one product keeps the multipliers busy.
inline constexpr int kMaxPairedVectors = 5;

/// Operands and results are below 2n. A product, which is a * b / R, also takes any a and b below R
/// whose product is below nR.
struct Mont52Kernels {
  void (*mul)(Word* r, const Word* a, const Word* b, const Mont52System& system);
  void (*sqr)(Word* r, const Word* a, const Mont52System& system);
  void (*combine)(Word* r, const Word* a, const Word* b, bool subtract, const Mont52System& system);
  /// Two of as many digits, step by step together, or null. A square does not read b.
  void (*mul_pair)(const Mont52Product& x, const Mont52Product& y);
  void (*sqr_pair)(const Mont52Product& x, const Mont52Product& y);
};

/// By the count of vectors, less one.
using Mont52Table = Mont52Kernels[kMaxMont52Vectors];
PMNS_PER_IFMA_TARGET(Mont52Table, kMont52Kernels)

}  // namespace pmns::detail
