// Lanes on doubles. Every sum is an integer below 2^53, so nothing is ever rounded.
#include "integer/lanes/montgomery.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

class DoubleDigits {
 public:
  using Vector = Reals;
  static constexpr bool kDoubles = true;

  PMNS_INLINE explicit DoubleDigits(const LaneSystem& system)
      : radix_(power_of_two(system.digit_bits)), over_radix_(power_of_two(-system.digit_bits)) {}

  static PMNS_INLINE void accumulate(Reals* sum, Reals a, Reals b) {
    *sum = mul_add(a, b, *sum);
    pin(*sum);
  }

  PMNS_INLINE Reals take_digit(Reals* sum) const {
    const Reals carry = mul_add(sum[0], over_radix_, splat(kRounder)) - kRounder;
    sum[0] = mul_sub(carry, radix_, sum[0]);
    sum[1] += carry;
    return sum[0];
  }

  // The modulus is -1 in its lowest digit, so the digit of q is the column's own.
  PMNS_INLINE Reals clear(Reals* sum) const { return take_digit(sum); }

 private:
  static PMNS_INLINE Reals power_of_two(Word exponent) {
    return as<Reals>(splat((1023 + exponent) << 52));
  }

  Reals radix_;
  Reals over_radix_;
};

// A tile's middle column takes a term from each of its rows, so below 7 rows their latency shows.
template <int Block>
constexpr LaneTile kTile =
    LaneMontgomery<DoubleDigits, (kRegisters == 32 || Block < 8 ? Block : 7)>::tile();

}  // namespace

const LaneKernels kDoubleLaneKernels = {
    kLanes, true, {kTile<9>, kTile<8>, kTile<7>, kTile<6>}, kTile<2>};

}  // namespace pmns::detail::PMNS_TARGET
