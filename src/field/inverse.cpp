#include "field/inverse.hpp"

#include <optional>
#include <pmns/error.hpp>

#include "support/integers.hpp"

namespace pmns::detail {
namespace {

[[noreturn]] void refuse() {
  throw Error("the element has no inverse: it is zero, or shares a factor with the modulus");
}

Limbs work_space(mp_size_t size) { return Limbs(static_cast<std::size_t>(size)); }

Limbs product(const Limbs& a, const Limbs& b) {
  Limbs r(2 * a.size());
  mpn_sec_mul(r.data(), a.data(), std::ssize(a), b.data(), std::ssize(b),
              work_space(mpn_sec_mul_itch(std::ssize(a), std::ssize(b))).data());
  return r;
}

// r = 1 / x modulo an odd m of as many limbs, where the two have at most `bits` bits. Returns 1 if
// there is one.
mp_limb_t invert(Limbs& r, Limbs x, const Limbs& m, std::size_t bits) {
  r.resize(x.size());
  return static_cast<mp_limb_t>(
      mpn_sec_invert(r.data(), x.data(), m.data(), std::ssize(x), 2 * bits,
                     work_space(mpn_sec_invert_itch(std::ssize(x))).data()));
}

// r = 1 / x modulo 2^(64 size) for an odd x. Each of Newton's steps doubles the limbs that are
// right.
Limbs inverse_modulo_radix(const Limbs& x) {
  Limbs r(x.size());
  r[0] = static_cast<mp_limb_t>(inverse_of_odd(x[0]));
  for (std::size_t right = 1; right < x.size(); right *= 2) {
    Limbs correction = product(x, r);
    correction.resize(x.size());
    correction = product(correction, r);
    mpn_add_n(r.data(), r.data(), r.data(), std::ssize(r));
    mpn_sub_n(r.data(), r.data(), correction.data(), std::ssize(r));
  }
  return r;
}

// GMP inverts only modulo an odd number. So for n = 2^k m, the inverses u modulo m and v modulo 2^k
// are joined as u + m ((v - u) / m mod 2^k). An odd n has k = 0.
mp_limb_t invert_modulo(Limbs& r, const Limbs& x, const mpz_class& n) {
  const std::size_t bits = index(bit_length(n));
  const mp_bitcnt_t k = mpz_scan1(n.get_mpz_t(), 0);
  const mpz_class odd_part = n >> k;
  const Limbs m = limbs_of(odd_part, x.size());
  r.assign(x.size(), 0);
  const mp_limb_t exists = odd_part == 1 ? 1 : invert(r, x, m, bits);
  if (k == 0) return exists;

  Limbs step = inverse_modulo_radix(x);
  mpn_sub_n(step.data(), step.data(), r.data(), std::ssize(r));
  step = product(step, inverse_modulo_radix(m));
  step.resize(x.size());
  const Limbs mask = limbs_of((mpz_class(1) << k) - 1, x.size());
  for (std::size_t i = 0; i < x.size(); ++i) step[i] &= mask[i];
  mpn_add_n(r.data(), r.data(), product(step, m).data(), std::ssize(r));
  return exists & x[0];
}

}  // namespace

Buffer inverted(const Backend& backend, const Word* a, Threads threads) {
  Limbs inverse;
  if (invert_modulo(inverse, backend.to_limbs(a), backend.modulus()) == 0) refuse();
  Buffer r = backend.element();
  backend.from_limbs(r.data(), std::move(inverse), threads);
  return r;
}

Buffer inverted_vartime(const Backend& backend, const Word* a, Threads threads) {
  mpz_class x = integer_of(backend.to_limbs(a));
  if (mpz_invert(x.get_mpz_t(), x.get_mpz_t(), backend.modulus().get_mpz_t()) == 0) refuse();
  Buffer r = backend.element();
  backend.from_limbs(r.data(), limbs_of(x, backend.modulus_limbs()), threads);
  return r;
}

}  // namespace pmns::detail
