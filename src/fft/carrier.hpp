// From what an inverse transform leaves to balanced digits.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Digits and carries are doubles, held over the radix R, so that a digit is a fraction. A carry is
/// held with a *bias* of 1.5 * 2^52 / R. Adding a value below 2^50 / R to that rounds the value to
/// a multiple of 1 / R, and gives a *sum*: see theorem 2 of docs/internals/spectral.md. All else is
/// exact.
class Carrier {
 public:
  PMNS_INLINE explicit Carrier(int digit_bits)
      : bits_(digit_bits),
        bias_(real(bias_bits())),
        radix_(real(Word{1023 + digit_bits} << 52)),
        over_radix_(real(Word{1023 - digit_bits} << 52)),
        rebias_(mul_sub(bias_, over_radix_, bias_)) {}

  [[nodiscard]] PMNS_INLINE Reals no_carry() const { return bias_; }

  /// The sum's digit, within 1/2, and the next carry. A tie leaves the carry even.
  PMNS_INLINE Reals digit(Reals sum, Reals& carry) const {
    carry = mul_add(sum, over_radix_, rebias_);
    if constexpr (kHasFraction) return fraction(sum);
    return sum - mul_add(carry, radix_, -rebias_ * radix_);
  }

  /// The form of a carry that the next two take, which is R/2 more.
  static PMNS_INLINE Reals raised(Reals carry) { return carry + 0.5; }

  /// As `digit`, but an integer in [-R/2, R/2). A tie goes to the carry.
  PMNS_INLINE Words whole_digit(Reals sum, Reals& carry) const {
    carry = as<Reals>((as<Bits>(sum) >> as<Bits>(splat(bits_))) +
                      as<Bits>(splat(bias_bits() + half() - (bias_bits() >> bits_))));
    return (as<Words>(sum) & (2 * half() - 1)) - half();
  }

  [[nodiscard]] PMNS_INLINE Words whole(Reals carry) const {
    return as<Words>(carry) - (bias_bits() + half());
  }

  [[nodiscard]] PMNS_INLINE Reals unbiased(Reals carry) const { return carry - bias_; }

  /// Leaves the digit of x, a multiple of 1 / R, and returns its carry with no bias.
  PMNS_INLINE Reals take_carry(Reals& x) const {
    const Reals carry = mul_add(x, over_radix_, bias_) - bias_;
    x = mul_sub(carry, radix_, x);
    return carry;
  }

  /// Raises `worst` to the distance of each lane, times R, from the nearest integer.
  void note_error(double& worst, Reals x) const {
    const Reals errors = (x - (x + bias_ - bias_)) * radix_;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (__builtin_fabs(errors[lane]) > worst) worst = __builtin_fabs(errors[lane]);
    }
  }

 private:
  static PMNS_INLINE Reals real(Word bits) { return as<Reals>(splat(bits)); }
  [[nodiscard]] PMNS_INLINE Word bias_bits() const { return kRounderBits - (bits_ << 52); }
  [[nodiscard]] PMNS_INLINE Word half() const { return Word{1} << (bits_ - 1); }

  Word bits_;
  Reals bias_;
  Reals radix_;
  Reals over_radix_;
  Reals rebias_;  ///< what a sum over R lacks of the bias
};

}  // namespace pmns::detail::PMNS_TARGET
