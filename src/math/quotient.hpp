#pragma once
#include <bit>
#include <cstdint>

#include "support/integers.hpp"

namespace pmns::detail {

/// Divides by n from the leading bits alone, in constant time. See "Loose sums" in
/// docs/integer-methods.md.
class NearQuotient {
 public:
  /// Dividends are at most 2^kBits times n, and that many bits of n's length are kept in them.
  static constexpr int kBits = 30;
  static constexpr std::int64_t kMost = std::int64_t{1} << kBits;

  /// A dividend will be given in units of 2^unit_bits.
  NearQuotient(const mpz_class& n, int unit_bits)
      : shift_(bit_length(n) - kBits - unit_bits),
        inverse_(static_cast<std::int64_t>((Uint128{1} << (kScaleBits + 32)) / leading_bits(n))) {}

  /// Within 1/2 + 2^-27 of x * 2^unit_bits / n.
  std::int64_t operator()(Int128 x) const {
    const auto leading = static_cast<std::int64_t>(shift_ >= 0 ? x >> shift_ : x << -shift_);
    return static_cast<std::int64_t>(
        (Int128{leading} * inverse_ + (Int128{1} << (kScaleBits - 1))) >> kScaleBits);
  }

 private:
  static constexpr int kScaleBits = 90;

  // n, scaled to kBits + 32 bits and rounded down.
  static Uint128 leading_bits(const mpz_class& n) {
    const auto size = static_cast<mp_size_t>(mpz_size(n.get_mpz_t()));
    const mp_limb_t top = mpz_getlimbn(n.get_mpz_t(), size - 1);
    const Uint128 two = Uint128{top} << 64 | mpz_getlimbn(n.get_mpz_t(), size - 2);
    return two << std::countl_zero(top) >> (128 - kBits - 32);
  }

  int shift_;
  std::int64_t inverse_;
};

}  // namespace pmns::detail
