// What lanes hand to their kernels. docs/integer-methods.md has the bounds.
#pragma once
#include "simd/ifma_targets.hpp"
#include "simd/word.hpp"

namespace pmns::detail {

/// A number is a vector for each digit, with one operand in each lane. Its digits come in blocks,
/// and R = 2^(digit_bits * digits).
struct LaneSystem {
  int blocks;
  int digit_bits;
  /// On IFMA, each lane's n. On doubles, one more than a multiple of n that is -1 mod 2^digit_bits.
  const Word* modulus;
  const Word* negated_inverse;  ///< On IFMA, one vector of -1/n mod 2^52
  Word* scratch;                ///< Two numbers
};

/// The kernels for one size of block. A product is a * b / R, and may be either operand.
struct LaneTile {
  int block;
  void (*mul)(Word* r, const Word* a, const Word* b, const LaneSystem& system);
  void (*sqr)(Word* r, const Word* a, const LaneSystem& system);
  /// Each lane takes the entry that its index names, reading every entry. The table holds the first
  /// block of each entry, then the second, and so on.
  void (*select)(Word* r, const Word* table, int entries, const Word* indices, int blocks);
};

struct LaneKernels {
  int lanes;
  bool doubles;  ///< Digits are balanced and in doubles, and not 52-bit integers.
  LaneTile tiles[2];
};

PMNS_PER_TARGET(LaneKernels, kDoubleLaneKernels)
PMNS_PER_IFMA_TARGET(LaneKernels, kIfmaLaneKernels)

}  // namespace pmns::detail
