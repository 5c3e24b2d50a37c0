#include <pmns/error.hpp>
#include <pmns/powm.hpp>

#include "field/choice.hpp"
#include "field/inverse.hpp"
#include "field/residue.hpp"
#include "field/windows.hpp"
#include "support/integers.hpp"

namespace pmns {

using detail::Buffer;
using detail::Threads;

namespace {

void check_modulus(const mpz_class& modulus) {
  if (modulus == 0) throw Error("the modulus is zero");
}

}  // namespace

mpz_class powm(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  check_modulus(modulus);
  if (exponent < 0) {
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), base.get_mpz_t(), modulus.get_mpz_t()) == 0) {
      throw Error("the exponent is negative and the base has no inverse");
    }
    return powm(inverse, -exponent, modulus);
  }
  return detail::power_mod(base, exponent, modulus);
}

mpz_class powm_sec(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  check_modulus(modulus);
  const auto backend = detail::fastest_backend(abs(modulus), {detail::usable_features()});
  Buffer x = detail::residue(*backend, base);
  const detail::Base start(*backend, x.data(), exponent, Threads::one);
  const auto limbs = detail::limbs_in_place(exponent);
  detail::power(*backend, x.data(), start.words(), limbs, 64 * limbs.size(), Threads::one);
  return detail::integer_of(backend->to_limbs(x.data()));
}

}  // namespace pmns
