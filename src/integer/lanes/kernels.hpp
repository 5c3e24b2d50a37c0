// What lanes hand to their kernels. docs/internals/integer.md has the bounds.
#pragma once
#include "backend/direct.hpp"
#include "simd/word.hpp"

namespace pmns::detail {

/// A number is a vector for each digit, with one operand in each lane. Its digits come in blocks,
/// and R = 2^(digit_bits * digits).
struct LaneSystem {
  int blocks;
  int digits;
  int digit_bits;
  /// On IFMA, each lane's n. On doubles, one more than a multiple of n that is -1 mod 2^digit_bits.
  const Word* modulus;
  const Word* negated_inverse;  ///< On IFMA, one vector of -1/n mod 2^52
};

/// The kernels for one size of block, which take a LaneSystem. A product is a * b / R.
struct LaneTile {
  int block;
  decltype(DirectKernels::mul) mul, sqr, mul_of_one_block;
};

struct LaneKernels {
  int lanes;
  bool doubles;       ///< Digits are balanced and in doubles, and not 52-bit integers.
  LaneTile tiles[4];  ///< the widest first
  LaneTile narrow;    ///< On doubles, one of two digits: slow, but for any even count of them
};

PMNS_PER_TARGET(LaneKernels, kDoubleLaneKernels)
PMNS_PER_IFMA_TARGET(LaneKernels, kIfmaLaneKernels)

}  // namespace pmns::detail
