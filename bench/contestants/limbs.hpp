// Fixed-length limb arrays, shared by the baselines that work at GMP's mpn level.
#pragma once

#include <algorithm>
#include <pmns/field.hpp>

#include "support/integers.hpp"

namespace pmns::bench {

using Limbs = std::vector<mp_limb_t>;

/// Room for a full product, on the stack, so that threads can share one arithmetic.
using Product = std::array<mp_limb_t, 2 * kMaxFieldBits / GMP_NUMB_BITS + 1>;

/// Needs 0 <= x < 2^(64 * count).
inline Limbs to_limbs(const mpz_class& x, std::size_t count) {
  Limbs limbs(count);
  std::copy_n(mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t()), limbs.begin());
  return limbs;
}

inline mpz_class from_limbs(const Limbs& limbs) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), limbs.size(), -1, sizeof(mp_limb_t), 0, 0, limbs.data());
  return x;
}

/// -1 / p modulo 2^64.
inline mp_limb_t negated_inverse(const mpz_class& p) {
  return -static_cast<mp_limb_t>(detail::inverse_of_odd(p.get_ui()));
}

}  // namespace pmns::bench
