#include "field/powm.hpp"

#include <pmns/error.hpp>
#include <pmns/powm.hpp>

#include "field/choice.hpp"
#include "field/inverse.hpp"
#include "field/windows.hpp"
#include "support/integers.hpp"
#include "support/witness.hpp"

namespace pmns {

using detail::Buffer;
using detail::Threads;

namespace {

constexpr std::size_t kLeastSteppedBits = 8192;

// A short power modulo a small number takes a fifth of a microsecond, so even a few calls would
// show.
constexpr std::size_t kMaxShortLimbs = 64;

// mpz_powm_ui takes plain division for an exponent below 20, which is quicker than Montgomery's
// form and makes up for the allocation of our result.
bool is_short(mpz_srcptr exponent, mpz_srcptr modulus) {
  return mpz_sgn(exponent) >= 0 && mpz_size(exponent) <= 1 && mpz_size(modulus) <= kMaxShortLimbs &&
         (mpz_get_ui(exponent) >> (detail::kLeastPayingExponentBits - 1) == 0 ||
          64 * mpz_size(modulus) < detail::kLeastPayingModulusBits);
}

void check_modulus(mpz_srcptr modulus) {
  if (mpz_sgn(modulus) == 0) throw Error("the modulus is zero");
}

// As GMP does, it takes the modulus apart as 2^k m, and joins the powers u modulo m and v modulo
// 2^k as u + m ((v - u) / m mod 2^k). GMP finds v. Returns false if it should find u as well.
bool power_by_backend(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  const std::size_t exponent_bits = mpz_sizeinbase(exponent, 2);
  const std::size_t bits = mpz_sizeinbase(modulus, 2);
  // Steps are slow for a small modulus, where any back end beats them.
  const bool forced = bits < kLeastSteppedBits && detail::needs_steps(modulus, exponent_bits);
  if (!forced && (exponent_bits < detail::kLeastPayingExponentBits || mpz_sgn(base) == 0 ||
                  bits < detail::kLeastPayingModulusBits)) {
    return false;
  }
  const mp_bitcnt_t k = mpz_scan1(modulus, 0);
  mpz_class m;
  mpz_tdiv_q_2exp(m.get_mpz_t(), modulus, k);
  mpz_abs(m.get_mpz_t(), m.get_mpz_t());
  const detail::Features features = detail::usable_features();
  const auto backend = forced ? detail::fastest_backend(m, {features})
                              : detail::backend_that_beats_gmp(m, exponent_bits, features);
  if (backend == nullptr) return false;
  detail::announce(backend->spec().name);

  const mpz_class a(base);
  const mpz_class e(exponent);
  Buffer x = backend->element();
  backend->from_limbs(x.data(), detail::limbs_of(detail::modulo(a, m), backend->modulus_limbs()),
                      Threads::one);
  detail::power_vartime(*backend, x.data(), x.data(), e, Threads::one);
  mpz_class u = detail::integer_of(backend->to_limbs(x.data()));
  if (k != 0) {
    const mpz_class twos = mpz_class(1) << k;
    u += m *
         detail::modulo((detail::power_mod(a, e, twos) - u) * detail::power_mod(m, -1, twos), twos);
  }
  mpz_set(r, u.get_mpz_t());  // not a swap: the limbs of r may be on the caller's stack
  return true;
}

}  // namespace

void detail::powm(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  check_modulus(modulus);
  if (is_short(exponent, modulus)) {
    announce("gmp");
    mpz_powm_ui(r, base, mpz_get_ui(exponent), modulus);
  } else if (mpz_sgn(exponent) < 0) {
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), base, modulus) == 0) {
      throw Error("the exponent is negative and the base has no inverse");
    }
    powm(r, inverse.get_mpz_t(), mpz_class(-mpz_class(exponent)).get_mpz_t(), modulus);
  } else if (!power_by_backend(r, base, exponent, modulus)) {
    power_in_gmp(r, base, exponent, modulus);
  }
}

mpz_class powm(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class r;
  detail::powm(r.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return r;
}

mpz_class powm_sec(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  check_modulus(modulus.get_mpz_t());
  return detail::on_wiped_stack(mpz_size(modulus.get_mpz_t()), [&] {
    const auto backend = detail::secret_backend(modulus);
    detail::announce(backend->spec().name);
    Buffer x = backend->element(base);
    const detail::Base start(*backend, x.data(), exponent);
    const auto limbs = detail::limbs_in_place(exponent);
    detail::power(*backend, x.data(), start.words(), limbs, 64 * limbs.size(), Threads::one);
    return detail::integer_of(backend->to_limbs(x.data()));
  });
}

}  // namespace pmns
