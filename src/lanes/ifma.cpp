// Lanes on IFMA. A digit is below 2^52, and a column adds up halves of products.
#include "simd/ifma.hpp"

#include "lanes/montgomery.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

class IfmaDigits {
 public:
  using Vector = Octet;
  static constexpr bool kDoubles = false;

  PMNS_INLINE explicit IfmaDigits(const LaneSystem& system)
      : modulus_(system.modulus), negated_inverse_(system.negated_inverse) {}

  static PMNS_INLINE void accumulate(Octet* sum, const Octet& a, const Octet& b) {
    sum[0] = add_low(sum[0], a, b);
    pin(sum[0]);
    sum[1] = add_high(sum[1], a, b);
    pin(sum[1]);
  }

  static PMNS_INLINE Octet take_digit(Octet* sum) {
    sum[1] = sum[1] + (sum[0] >> 52);
    return sum[0] & octet_of(kMask52);
  }

  // The low half of q n takes the column up to a multiple of 2^52, so its carry need not wait for
  // q.
  PMNS_INLINE Octet clear(Octet* sum) const {
    const Octet digit = add_low(Octet{}, sum[0], load<Octet>(negated_inverse_));
    sum[1] = add_high(sum[1] + ((sum[0] + octet_of(kMask52)) >> 52), digit, load<Octet>(modulus_));
    return digit;
  }

  static PMNS_INLINE Octet lanes_with(const Word* indices, int index) {
    const Octet gap = load<Octet>(indices) - octet_of(static_cast<std::uint64_t>(index));
    return octet_of(0) - (((gap & octet_of(kMask52)) - octet_of(1)) >> 63);
  }
  static PMNS_INLINE Octet take(const Octet& chosen, const Octet& entry, const Octet& lanes) {
    return chosen | (entry & lanes);
  }

 private:
  const Word* modulus_;
  const Word* negated_inverse_;
};

}  // namespace

const LaneKernels kIfmaLaneKernels = {
    kOctet, false, {LaneMontgomery<IfmaDigits, 10>::tile(), LaneMontgomery<IfmaDigits, 5>::tile()}};

}  // namespace pmns::detail::PMNS_TARGET
