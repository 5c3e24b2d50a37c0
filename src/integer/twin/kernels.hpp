// What the twin method hands to its kernels. docs/internals/twin.md has the notation.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// How a transform of P points runs. A number is `head` rows of `columns` complex vectors. Digit
/// (row * lanes + lane) * columns + column is a real part, and the digit P places up the imaginary
/// one, so carries run along a row in every lane at once.
///
/// The head transforms each column, and does all the shuffles. Each lane of each row is then a
/// transform of its own: `middles` passes of radix 4, and one of radix `leaf`.
struct TwinPlan {
  int lanes;
  int head;
  int columns;
  int middles;
  int leaf;
};

/// The twiddles of one ring, as complex vectors.
struct TwinRing {
  const Word* head;
  const Word* head_inverse;
  /// A layer that starts with k blocks has its twiddles from vector k - head on, block by block.
  const Word* tail;
};

struct TwinSystem {
  TwinPlan plan;
  int digit_bits;
  TwinRing rings[2];
  const Word* negated_inverse;  ///< the spectrum of -1/n in ring 0
  const Word* modulus;          ///< the spectrum of n in ring 1
  double* worst_error;  ///< If set, raised to the largest distance that any rounding has to cover.
};

/// A number is 2P digits in doubles, each held over the radix X. Every operand has digits within
/// the D of docs/internals/twin.md, and so has every result. A product is a * b / R.
struct TwinKernels {
  using Unary = void (*)(Word* r, const Word* a, const TwinSystem& system);
  using Binary = void (*)(Word* r, const Word* a, const Word* b, const TwinSystem& system);

  int lanes;
  bool fused;  ///< `mul_add` rounds once.
  int widest_leaf;
  Binary mul;
  Unary sqr;
  Unary prepare;  ///< Two spectra: of -a/n mod R in ring 0, and of a in ring 1
  Binary mul_prepared;
  Unary narrow;  ///< The digits as floats
  Binary mul_narrowed;
  Binary add;  ///< The sum must be below R / 4 in magnitude, and so must the difference.
  Binary sub;
  void (*spectrum)(Word* r, const Word* a, int ring, const TwinSystem& system);
};

PMNS_PER_TARGET(TwinKernels, kTwinKernels)

}  // namespace pmns::detail
