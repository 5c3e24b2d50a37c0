#include "support/division.hpp"

#include "support/watch.hpp"

namespace pmns::detail {

Divisor::Divisor(LimbSpan n) : n_(limbs_of(n)), shift_(std::countl_zero(n.back())) {
  const Uint128 top = leading(n) >> 2;
  Uint128 rest = Uint128{1} << 125;
  for (int bit = 0; bit <= 72; ++bit, rest <<= 1) {
    rest -= top;
    const Mask short_of = mask_of(static_cast<std::uint64_t>(rest >> 127));
    rest += top & (Uint128{short_of} << 64 | short_of);
    reciprocal_ = reciprocal_ << 1 | (~short_of & 1);
  }
}

// The top two limbs of x * 2^shift, which is no longer than x.
Uint128 Divisor::leading(LimbSpan x) const {
  const auto limb = [&](std::size_t i) { return i < x.size() ? x[x.size() - 1 - i] : 0; };
  return (Uint128{limb(0)} << 64 | limb(1)) << shift_ | limb(2) >> 1 >> (63 - shift_);
}

// Each limb of the quotient is estimated to within 2^-5 and rounded to the nearest. So it is right
// or one too large, and one addition of n, if the rest is negative, puts that right.
void Divisor::reduce(std::span<mp_limb_t> x) const {
  const std::size_t size = n_.size();
  const auto high = static_cast<std::uint64_t>(reciprocal_ >> 36);
  const auto low = static_cast<std::uint64_t>(reciprocal_) & ((std::uint64_t{1} << 36) - 1);
  for (std::size_t i = x.size() - size; i-- > 0;) {
    const Uint128 top = leading(x.subspan(i, size + 1)) >> 56;
    const Uint128 nearest = (top * high + (top * low >> 36) + (Uint128{1} << 42)) >> 43;
    const auto q = static_cast<mp_limb_t>(nearest - (nearest >> 64));
    const mp_limb_t negative = x[i + size] - mpn_submul_1(&x[i], n_.data(), std::ssize(n_), q);
    mpn_cnd_add_n(negative, &x[i], &x[i], n_.data(), std::ssize(n_));
  }
}

Limbs Divisor::operator()(LimbSpan x) const {
  constexpr std::size_t kLimbsPerCheckpoint = 1024;
  Limbs rest(std::max(x.size() + 1, n_.size()));
  std::ranges::copy(x, rest.begin());
  for (std::size_t left = rest.size() - n_.size(); left > 0;) {
    const std::size_t count = std::min(left, kLimbsPerCheckpoint);
    left -= count;
    reduce(std::span(rest).subspan(left, count + n_.size()));
    if (left > 0) checkpoint();
  }
  rest.resize(n_.size());
  return rest;
}

Limbs Divisor::operator()(const mpz_class& x) const {
  Limbs rest = (*this)(limbs_in_place(x));
  negate_modulo(rest, n_, mask_of(static_cast<std::uint32_t>(x.get_mpz_t()->_mp_size) >> 31));
  return rest;
}

}  // namespace pmns::detail
