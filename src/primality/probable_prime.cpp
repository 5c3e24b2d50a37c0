#include <pmns/primes.hpp>

#include "choice/fastest.hpp"
#include "primality/baillie_psw.hpp"
#include "support/steps.hpp"
#include "support/witness.hpp"

namespace pmns {
namespace {

// Up to 24 repetitions, GMP runs the Baillie-PSW test and nothing more.
bool passes_in_gmp(const mpz_class& n) { return detail::prime_in_gmp(n, 24); }

// Most numbers have a factor that a product of the first primes finds, so that comes first. The
// limit is far below n.
bool has_small_factor(const mpz_class& n, std::size_t bits) {
  for (const std::size_t limit : {std::size_t{52}, bits / 2, bits * bits / 128}) {
    mpz_class primes;
    mpz_primorial_ui(primes.get_mpz_t(), limit);
    primes %= n;  // The gcd of unequal sizes would take more of the stack.
    if (gcd(primes, n) != 1) return true;
  }
  return false;
}

}  // namespace

bool is_probable_prime(const mpz_class& n) {
  if (n < 2) return false;
  const std::size_t bits = mpz_sizeinbase(n.get_mpz_t(), 2);
  if (bits < detail::kLeastPayingModulusBits || bits > kMaxFieldBits) return passes_in_gmp(n);
  if (has_small_factor(n, bits)) return false;
  const auto backend = detail::backend_that_beats_gmp(n, bits, detail::usable_features());
  if (backend == nullptr) return passes_in_gmp(n);
  detail::announce(backend->spec().name);
  return passes_baillie_psw(*backend, detail::Timing::variable);
}

}  // namespace pmns
