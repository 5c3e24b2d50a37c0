#pragma once
#include <cstdint>

#include "support/division.hpp"

namespace pmns::detail {

/// Divides by n from the leading bits alone, in constant time. See "Loose sums" in
/// docs/integer-methods.md.
class NearQuotient {
 public:
  /// Dividends are at most 2^kBits times n, and that many bits of n's length are kept in them.
  static constexpr int kBits = 30;
  static constexpr std::int64_t kMost = std::int64_t{1} << kBits;

  /// A dividend will be given in units of 2^unit_bits.
  NearQuotient(const Divisor& n, int unit_bits)
      : shift_(n.bits() - kBits - unit_bits),
        inverse_(static_cast<std::int64_t>(n.reciprocal() >> (71 + kBits - kScaleBits))) {}

  /// Within 1/2 + 2^-27 of x * 2^unit_bits / n.
  std::int64_t operator()(Int128 x) const {
    const auto leading = static_cast<std::int64_t>(shift_ >= 0 ? x >> shift_ : x << -shift_);
    return static_cast<std::int64_t>(
        (Int128{leading} * inverse_ + (Int128{1} << (kScaleBits - 1))) >> kScaleBits);
  }

 private:
  static constexpr int kScaleBits = 90;

  int shift_;
  std::int64_t inverse_;
};

}  // namespace pmns::detail
