#pragma once
#include "support/limbs.hpp"

namespace pmns::detail {

/// x mod n, in as many limbs as n has. Only the lengths and n's top bits show in the time.
inline Limbs remainder(Limbs x, std::span<const mp_limb_t> n) {
  x.resize(std::max(x.size(), n.size()));
  Limbs scratch(static_cast<std::size_t>(mpn_sec_div_r_itch(std::ssize(x), std::ssize(n))));
  mpn_sec_div_r(x.data(), std::ssize(x), n.data(), std::ssize(n), scratch.data());
  x.resize(n.size());
  return x;
}

/// The same for any integer, whose sign shows too. A negative multiple of n gives n.
inline Limbs remainder(const mpz_class& x, std::span<const mp_limb_t> n) {
  Limbs r = remainder(limbs_of(x, mpz_size(x.get_mpz_t())), n);
  if (mpz_sgn(x.get_mpz_t()) < 0) mpn_sub_n(r.data(), n.data(), r.data(), std::ssize(n));
  return r;
}

}  // namespace pmns::detail
