// From what an inverse transform leaves to balanced digits.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Carries in integer arithmetic on the bits of doubles. A value is first added to `rounder`, which
/// rounds it. That needs it below 2^50, and digits of 13 bits or more: see theorem 2 of
/// docs/spectral.md. A carry is held with a bias, which the rounder cancels.
class Carrier {
 public:
  PMNS_INLINE explicit Carrier(int digit_bits)
      : bits_(digit_bits), half_(Word{1} << (digit_bits - 1)), bias_(kRounderBits >> digit_bits) {}

  [[nodiscard]] PMNS_INLINE Reals rounder() const { return real(kRounderBits + half_ - bias_); }
  [[nodiscard]] PMNS_INLINE Bits no_carry() const { return as<Bits>(splat(bias_)); }

  /// The digit of a rounded value plus the carry, which then becomes the next one.
  PMNS_INLINE Words digit(Reals rounded, Bits& carry) const {
    return digit_plus_half(rounded, carry) - half_;
  }
  PMNS_INLINE Reals real_digit(Reals rounded, Bits& carry) const {
    return as<Reals>(digit_plus_half(rounded, carry) | kRounderBits) - real(kRounderBits + half_);
  }

  [[nodiscard]] PMNS_INLINE Words whole_carry(Bits carry) const { return as<Words>(carry) - bias_; }
  [[nodiscard]] PMNS_INLINE Reals real_carry(Bits carry) const {
    return small_to_reals(whole_carry(carry));
  }

  /// Leaves at most half the radix in the integer x, and returns the rest over the radix. Exact.
  PMNS_INLINE Reals take_carry(Reals& x) const {
    const Reals carry = mul_add(x, power_of_two(-bits_), splat(kRounder)) - kRounder;
    x = mul_sub(carry, power_of_two(bits_), x);
    return carry;
  }

 private:
  static PMNS_INLINE Reals real(Word bits) { return as<Reals>(splat(bits)); }
  static PMNS_INLINE Reals power_of_two(Word exponent) { return real((1023 + exponent) << 52); }

  PMNS_INLINE Words digit_plus_half(Reals rounded, Bits& carry) const {
    const Bits sum = as<Bits>(rounded) + carry;
    carry = sum >> as<Bits>(splat(bits_));
    return as<Words>(sum) & (2 * half_ - 1);
  }

  Word bits_;
  Word half_;
  Word bias_;
};

/// Raises `worst` to the distance of each lane from the nearest integer.
inline void note_error(double& worst, Reals x) {
  const Reals errors = x - (x + kRounder - kRounder);
  for (int lane = 0; lane < kLanes; ++lane) {
    if (__builtin_fabs(errors[lane]) > worst) worst = __builtin_fabs(errors[lane]);
  }
}

}  // namespace pmns::detail::PMNS_TARGET
