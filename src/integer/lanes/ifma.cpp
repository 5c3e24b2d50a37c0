// Lanes on IFMA. A digit is below 2^52, and a column adds up halves of products.
#include "simd/ifma.hpp"

#include "integer/lanes/montgomery.hpp"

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

 private:
  const Word* modulus_;
  const Word* negated_inverse_;
};

// For one block. Each row of a * b hides the wait for a digit of q, which is 7% of an MSM on Zen 5.
template <int Size>
void mul_by_rows(Word* product, const Word* x, const Word* y, const void* constants) {
  const auto& system = *static_cast<const LaneSystem*>(constants);
  const auto* p = reinterpret_cast<const Octet*>(system.modulus);
  const auto* b = reinterpret_cast<const Octet*>(y);
  const Octet zero = octet_of(0);
  const Octet mask = octet_of(kMask52);
  Octet sum[Size];
  PMNS_UNROLL
  for (int j = 0; j < Size; ++j) sum[j] = zero;
  PMNS_ROLLED
  for (int i = 0; i < Size; ++i) {
    const Octet digit = load<Octet>(x + i * kOctet);
    const Octet low = add_low(sum[0], digit, b[0]);
    const Octet q = add_low(zero, low, load<Octet>(system.negated_inverse));
    PMNS_UNROLL
    for (int j = 0; j < Size; ++j) {
      Octet column = add_high(j + 1 < Size ? sum[j + 1] : zero, digit, b[j]);
      if (j + 1 < Size) column = add_low(column, digit, b[j + 1]);
      // Adding q * p rounds the lowest column up to a multiple of 2^52.
      if (j == 0) column = column + ((low + mask) >> 52);
      column = add_high(column, q, p[j]);
      sum[j] = j + 1 < Size ? add_low(column, q, p[j + 1]) : column;
    }
  }
  PMNS_UNROLL
  for (int j = 0; j < Size; ++j) {
    if (j + 1 < Size) sum[j + 1] = sum[j + 1] + (sum[j] >> 52);
    store(product + j * kOctet, sum[j] & mask);
  }
}

template <int Block>
constexpr LaneTile kTile = LaneMontgomery<IfmaDigits, Block>::tile(mul_by_rows<Block>);

}  // namespace

const LaneKernels kIfmaLaneKernels = {kOctet, false, {kTile<10>, kTile<8>, kTile<6>, kTile<5>}, {}};

}  // namespace pmns::detail::PMNS_TARGET
