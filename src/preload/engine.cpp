// Does the calls of GMP's on which the library is faster.
#include "preload/engine.hpp"

#include <pmns/powm.hpp>
#include <pmns/primes.hpp>

#include "integer/methods.hpp"
#include "powm/named.hpp"
#include "powm/powm.hpp"

namespace pmns::preload {
namespace {

using namespace detail;

// An mpz_class is its mpz_t and nothing more, so no secret is copied.
const mpz_class& integer(mpz_srcptr x) { return *reinterpret_cast<const mpz_class*>(x); }

// GMP divides by zero for a missing inverse, so that call is its own.
bool power(mpz_class& r, const Call& call) {
  if (mpz_sgn(call.exponent) >= 0)
    return power_by_backend(r.get_mpz_t(), call.base, call.exponent, call.n);
  const std::size_t odd_bits = mpz_sizeinbase(call.n, 2) - mpz_scan1(call.n, 0);
  if (!pays_for_a_backend(odd_bits, mpz_sizeinbase(call.exponent, 2)) ||
      mpz_invert(r.get_mpz_t(), call.base, call.n) == 0) {
    return false;
  }
  return power_by_backend(r.get_mpz_t(), r.get_mpz_t(),
                          mpz_class(-integer(call.exponent)).get_mpz_t(), call.n);
}

// So it does for an even modulus or a negative exponent. A set-up in constant time is the dearer,
// so it takes a longer exponent to pay for it.
bool secret_power(mpz_class& r, const Call& call) {
  const LimbSpan n(mpz_limbs_read(call.n), mpz_size(call.n));
  const std::size_t bits = 64 * mpz_size(call.exponent);
  if (mpz_sgn(call.exponent) <= 0 || (n[0] & 1) == 0 ||
      !(named_backend(n, usable_features(), bits) || pays_for_a_backend(64 * n.size(), bits / 4))) {
    return false;
  }
  powm_sec(integer(call.base), integer(call.exponent), integer(call.n)).swap(r);
  return true;
}

bool serve(Call& call) {
  const mpz_class& n = integer(call.n);
  if (call.exponent == nullptr) {
    const std::size_t bits = index(bit_length(limbs_in_place(n)));
    if (sgn(n) < 0 || !pays_for_a_backend(bits, bits)) return false;
  }
  if (call.function == kProbabPrime) {
    call.verdict =
        is_stronger_probable_prime(n, index(std::max(call.repetitions, 24) - 24)) ? 1 : 0;
    return true;
  }
  Wiped<mpz_class> r;
  if (call.function == kNextPrime) {
    // next_prime would spend time on hiding where the prime is, which GMP does not.
    for (r += n + 1 + mpz_odd_p(call.n); !is_probable_prime(r);) r += 2;
  } else if (!(call.function == kPowmSec ? secret_power(r, call) : power(r, call))) {
    return false;
  }
  call.set(call.r, r.get_mpz_t());
  return true;
}

}  // namespace

// The one function of OpenMP's that the library calls as it loads.
extern "C" int omp_get_num_places() { return 0; }

extern "C" PMNS_API bool pmns_preload_serve(Call& call) {
  try {
    return serve(call);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace pmns::preload
