// Multiples of points, in a field of one lane.
//
// In the Weierstrass form the point has the odd prime order n, and the scalar is below n. A scalar
// has at most `bits` bits.
#pragma once

#include "curves/law.hpp"

namespace pmns::detail::curves {

/// Constant time in the scalar.
Slot multiply(const Law& law, const Word* base, LimbSpan scalar, int bits);

/// The same by the ladder, on a Weierstrass curve. The point's x is not zero, and n is above
/// kLargestMultiple.
Slot multiply_by_ladder(const Law& law, const Word* base, LimbSpan scalar, LimbSpan n);

/// The odd multiples of a point that a width needs, as bases. None may be neutral.
struct OddMultiples {
  OddMultiples(const Law& law, const Word* base, int digit_width);

  int width;  ///< Digits are odd, and below 2^width in magnitude.
  Rows bases;
};

/// The widths for a point that is used once, and for the generator.
inline constexpr int kPointWidth = 4;
inline constexpr int kGeneratorWidth = 7;
/// An order above this leaves no neutral point in any table.
inline constexpr int kLargestMultiple = 1 << kGeneratorWidth;

struct Term {
  const OddMultiples& multiples;
  const mpz_class& scalar;
};

/// The sum of the terms, by Straus's method on a chain: Z = 0 if the formulas failed, or if the
/// sum is the Weierstrass form's infinity.
Projective joint_multiply_vartime(const Law& law, std::span<const Term> terms);

/// Every multiple of one point that any window needs, so that a product takes no doubling.
class FixedPoint {
 public:
  /// It keeps the law and the base, which must outlive it.
  FixedPoint(const Law& law, const Word* base, int bits);

  /// Constant time in the scalar.
  [[nodiscard]] Slot multiply(LimbSpan scalar) const;

 private:
  const Law& law_;
  const Word* base_;
  std::vector<SecretTable> tables_;  // for each window
};

}  // namespace pmns::detail::curves
