// Lanes on doubles. Every sum is an integer below 2^53, so nothing is ever rounded.
#include "fft/carrier.hpp"
#include "lanes/montgomery.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

class DoubleDigits {
 public:
  using Vector = Reals;
  static constexpr bool kDoubles = true;

  PMNS_INLINE explicit DoubleDigits(const LaneSystem& system) : carrier_(system.digit_bits) {}

  static PMNS_INLINE void accumulate(Reals* sum, Reals a, Reals b) {
    *sum = mul_add(a, b, *sum);
    pin(*sum);
  }

  PMNS_INLINE Reals take_digit(Reals* sum) const {
    sum[1] += carrier_.take_carry(sum[0]);
    return sum[0];
  }

  // The modulus is -1 in its lowest digit, so the digit of q is the column's own.
  PMNS_INLINE Reals clear(Reals* sum) const { return take_digit(sum); }

  static PMNS_INLINE Words lanes_with(const Word* indices, int index) {
    return ((load<Words>(indices) ^ Word{index}) - 1) >> 63;
  }
  static PMNS_INLINE Reals take(Reals chosen, Reals entry, Words lanes) {
    return as<Reals>(as<Words>(chosen) | (as<Words>(entry) & lanes));
  }

 private:
  Carrier carrier_;
};

// A tile's middle column takes a term from each of its rows, so below 7 rows their latency shows.
constexpr int kWideBlock = kRegisters == 32 ? 9 : 7;

}  // namespace

const LaneKernels kDoubleLaneKernels = {
    kLanes,
    true,
    {LaneMontgomery<DoubleDigits, kWideBlock>::tile(), LaneMontgomery<DoubleDigits, 7>::tile()}};

}  // namespace pmns::detail::PMNS_TARGET
