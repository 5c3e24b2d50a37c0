// Remainders in a time that shows only lengths. GMP's mpn_sec_div_r would show the divisor's top
// bits, by which it indexes a table.
#pragma once

#include "support/integers.hpp"
#include "support/limbs.hpp"

namespace pmns::detail {

class Divisor {
 public:
  /// n's top limb is not zero. Its length in bits is public.
  explicit Divisor(LimbSpan n);

  /// x mod n, in as many limbs as n has.
  [[nodiscard]] Limbs operator()(LimbSpan x) const;
  /// The same for an integer of either sign.
  [[nodiscard]] Limbs operator()(const mpz_class& x) const;
  /// In place, where x is longer than n, and its top limbs as long as n are below n.
  void reduce(std::span<mp_limb_t> x) const;

  [[nodiscard]] const Limbs& limbs() const { return n_; }
  [[nodiscard]] int bits() const { return static_cast<int>(64 * n_.size()) - shift_; }
  /// 2^(71 + bits()) / n, to within 1.
  [[nodiscard]] Uint128 reciprocal() const { return reciprocal_; }

 private:
  [[nodiscard]] Uint128 leading(LimbSpan x) const;

  Limbs n_;
  int shift_;  ///< the zeros above n's top bit
  Uint128 reciprocal_ = 0;
};

/// Remainders of a secret by a public number below 2^32, without the CPU's division.
class SmallDivisor {
 public:
  explicit SmallDivisor(std::uint64_t q) : q_(q), reciprocal_(~std::uint64_t{0} / q) {}

  [[nodiscard]] std::uint64_t operator()(std::uint64_t x) const {
    x -= (static_cast<std::uint64_t>(Uint128{x} * reciprocal_ >> 64) + 1) * q_;
    return x + (q_ & mask_of(x >> 63));
  }
  [[nodiscard]] std::uint64_t operator()(Uint128 x) const {
    const std::uint64_t radix = -(reciprocal_ * q_);  // 2^64 mod q
    const auto& self = *this;
    return self(self(static_cast<std::uint64_t>(x >> 64)) * radix +
                self(static_cast<std::uint64_t>(x)));
  }

 private:
  std::uint64_t q_;
  std::uint64_t reciprocal_;
};

/// Two limbs that are congruent to x modulo a public m below 2^62.
inline Uint128 folded(LimbSpan x, std::uint64_t m) {
  const std::uint64_t radix = -m % m;
  const auto square = static_cast<std::uint64_t>((Uint128{radix} << 64) % m);
  Uint128 sum = 0;
  for (std::size_t i = x.size(); i-- > 0;) {
    sum = Uint128{static_cast<std::uint64_t>(sum)} * radix + (sum >> 64) * square + x[i];
  }
  return sum;
}

/// Divides by n from the leading bits alone, in constant time. See "Loose sums" in
/// docs/internals/integer.md.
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
