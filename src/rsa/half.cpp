#include "rsa/half.hpp"

#include <pmns/error.hpp>

#include "field/windows.hpp"
#include "math/gcd.hpp"

namespace pmns::detail {
namespace {

// Near the square root of an exponent's length, and a multiple of the usual windows. A sum of
// blocks has at most 11 more bits.
constexpr std::size_t kBlockBits = 30;
constexpr std::size_t kSumBits = kBlockBits + 11;

}  // namespace

RsaHalf::RsaHalf(const Field& field, const mpz_class& d)
    : field_(field), bits_(index(backend().divisor().bits())) {
  Limbs order = limbs_of(prime());
  order[0] ^= 1;
  exponent_ = Divisor(order)(d);
  auto [inverse, exists] = invert_modulo(exponent_, order);
  if (sgn(d) <= 0 || !reveal(exists)) {
    throw Error("d is not an RSA private exponent: it must be positive and prime to (p-1)(q-1)");
  }
  inverse_exponent_ = std::move(inverse);
  for (std::size_t bit = 0; bit < bits_; bit += kBlockBits) {
    sum_of_blocks_[0] += bits_at(exponent_, bit, kBlockBits);
  }
}

RsaHalf::Power RsaHalf::power(LimbSpan x) const {
  Buffer y = backend().element(x);
  detail::power(backend(), y.data(), y.data(), exponent_, bits_, Threads::one);
  return {backend().to_limbs(y.data())};
}

Mask RsaHalf::check(LimbSpan result, LimbSpan x, const mpz_class& e) const {
  Buffer y = backend().element(result);
  power_vartime(backend(), y.data(), y.data(), e, Threads::one);
  return equal_mask(backend().to_limbs(y.data()), backend().divisor()(x));
}

// The check of Gerbicz and Li. A block E of L bits takes y to y^(2^L) x^E. So if A is the product
// of y before each block, the product of y after each is B = A^(2^L) x^(the sum of the blocks). As
// y starts at 1, that is A times the result.
RsaHalf::Power RsaHalf::vouched_power(LimbSpan x) const {
  const Backend& field = backend();
  Buffer y = field.element(x);
  FixedWindows windows(field, y.data(), bits_, Threads::one);
  const Mask base_is_right = equal_mask(field.to_limbs(y.data()), field.divisor()(x));
  Buffer before = field.element();
  field.copy(before.data(), field.one());
  std::size_t first = (bits_ - 1) / kBlockBits * kBlockBits;
  windows.advance(y.data(), exponent_, first, bits_, true);
  for (; first > 0; first -= kBlockBits) {
    field.mul(before.data(), before.data(), y.data(), Threads::one);
    windows.advance(y.data(), exponent_, first - kBlockBits, first, false);
  }
  Buffer after = field.element();
  windows.advance(after.data(), sum_of_blocks_, kBlockBits, kSumBits, true);
  field.mul(after.data(), after.data(), before.data(), Threads::one);
  windows.advance(after.data(), sum_of_blocks_, 0, kBlockBits, false);
  field.copy_if(~base_is_right, before.data(), field.zero());  // so that the check fails
  return {field.to_limbs(y.data()), std::move(before), std::move(after)};
}

// Zeros would satisfy any product, so they are right only where x is zero.
Mask RsaHalf::check(LimbSpan result, LimbSpan x, const Power& power) const {
  const Backend& field = backend();
  Buffer y = field.element(result);
  field.mul(y.data(), y.data(), power.before.data(), Threads::one);
  const Limbs after = field.to_limbs(power.after.data());
  const Mask zero = zero_mask(field.divisor()(x));
  return (zero & zero_mask(field.divisor()(result))) |
         (~zero & ~zero_mask(after) & equal_mask(field.to_limbs(y.data()), after));
}

}  // namespace pmns::detail
