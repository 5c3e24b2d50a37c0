#include "powm/powm.hpp"

#include <pmns/powm.hpp>

#include "algorithms/inverse.hpp"
#include "algorithms/products.hpp"
#include "algorithms/windows.hpp"
#include "integer/methods.hpp"
#include "powm/named.hpp"
#include "support/probe.hpp"
#include "support/watch.hpp"

namespace pmns {
namespace detail {
namespace {

// A short power modulo a small number takes a fifth of a microsecond, so even a few calls would
// show.
constexpr std::size_t kMaxShortLimbs = 64;

// GMP divides a number of this many limbs in a few hundredths of a second.
constexpr std::size_t kSliceLimbs = 1 << 15;

// mpz_powm_ui takes plain division for an exponent below 20, which is quicker than Montgomery's
// form and makes up for the allocation of our result.
bool is_short(mpz_srcptr exponent, mpz_srcptr modulus) {
  return mpz_sgn(exponent) >= 0 && mpz_size(exponent) <= 1 && mpz_size(modulus) <= kMaxShortLimbs &&
         (mpz_get_ui(exponent) >> (kLeastPayingExponentBits - 1) == 0 ||
          64 * mpz_size(modulus) < kLeastPayingModulusBits);
}

// Horner's rule, so that a watch can stop a long division.
mpz_class remainder_by_slices(const mpz_class& x, const mpz_class& modulus) {
  mpz_class rest;
  for (LimbSpan left = limbs_in_place(x); !left.empty();) {
    checkpoint();
    const LimbSpan top = left.last(std::min(left.size(), kSliceLimbs));
    rest = ((rest << (64 * top.size())) + integer_of(top)) % modulus;
    left = left.first(left.size() - top.size());
  }
  return rest * sgn(x);
}

}  // namespace

// As GMP does, it takes the modulus apart as 2^k m, and joins the powers u modulo m and v modulo
// 2^k as u + m ((v - u) / m mod 2^k). GMP finds v. A
// power that a watch must be able to stop gives GMP no part.
bool power_by_backend(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  const std::size_t exponent_bits = mpz_sizeinbase(exponent, 2);
  const bool whole = is_too_long_for_one_call(modulus, exponent_bits);
  if (!whole && (exponent_bits < kLeastPayingExponentBits || mpz_sgn(base) == 0 ||
                 mpz_sizeinbase(modulus, 2) < kLeastPayingModulusBits)) {
    return false;
  }
  const mp_bitcnt_t k = whole ? 0 : mpz_scan1(modulus, 0);
  auto backend =
      named_backend({mpz_limbs_read(modulus), mpz_size(modulus)}, usable_features(), exponent_bits);
  if (!backend && !whole && !pays_for_a_backend(mpz_sizeinbase(modulus, 2) - k, exponent_bits))
    return false;
  const mpz_class m = abs(mpz_class(modulus)) >> k;
  if (!backend) backend = whole ? public_backend(m) : backend_that_beats_gmp(m, exponent_bits);
  if (backend == nullptr) return false;
  tell_probe(&Probe::chose, backend->spec().name);

  const mpz_class a(base);
  const mpz_class e(exponent);
  Buffer x = backend->element();
  backend->from_limbs(x.data(), limbs_of(modulo(a, m), backend->modulus_limbs()));
  power_vartime(*backend, x.data(), x.data(), e);
  mpz_class u = integer_of(backend->to_limbs(x.data()));
  if (k != 0) {
    const mpz_class twos = mpz_class(1) << k;
    u += m * modulo((power_mod(a, e, twos) - u) * power_mod(m, -1, twos), twos);
  }
  mpz_set(r, u.get_mpz_t());  // not a swap: the limbs of r may be on the caller's stack
  return true;
}

void powm(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  if (mpz_sgn(modulus) == 0) refuse("the modulus is zero");
  if (mpz_size(base) > kSliceLimbs + mpz_size(modulus) && Watch::current != nullptr) {
    powm(r, remainder_by_slices(mpz_class(base), mpz_class(modulus)).get_mpz_t(), exponent,
         modulus);
  } else if (is_short(exponent, modulus)) {
    tell_probe(&Probe::chose, "gmp");
    mpz_powm_ui(r, base, mpz_get_ui(exponent), modulus);
  } else if (mpz_sgn(exponent) < 0) {
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), base, modulus) == 0) refuse_negative_exponent();
    powm(r, inverse.get_mpz_t(), mpz_class(-mpz_class(exponent)).get_mpz_t(), modulus);
  } else if (!power_by_backend(r, base, exponent, modulus)) {
    checkpoint();
    mpz_powm(r, base, exponent, modulus);
  }
}

}  // namespace detail

using namespace detail;

mpz_class powm(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class r;
  detail::powm(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

mpz_class powm_sec(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  if (sgn(modulus) == 0) refuse("the modulus is zero");
  return on_wiped_stack(mpz_size(modulus.get_mpz_t()), [&] {
    const LimbSpan limbs = limbs_in_place(exponent);
    auto backend = named_backend(limbs_in_place(modulus), usable_features(), 64 * limbs.size());
    if (!backend) backend = secret_backend(modulus);
    tell_probe(&Probe::chose, backend->spec().name);
    Buffer x = backend->element();
    backend->from_limbs(x.data(), backend->divisor()(base));
    if (sgn(exponent) < 0) x = inverted(*backend, x.data());
    power(*backend, x.data(), x.data(), limbs, 64 * limbs.size());
    return integer_of(backend->to_limbs(x.data()));
  });
}

}  // namespace pmns
