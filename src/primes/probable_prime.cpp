#include <pmns/primes.hpp>

#include "field/choice.hpp"
#include "primes/baillie_psw.hpp"
#include "support/integers.hpp"
#include "support/witness.hpp"

namespace pmns {
namespace {

// Below this size no back end beats GMP.
constexpr std::size_t kLeastBits = 512;

// Up to 24 repetitions, GMP runs the Baillie-PSW test and nothing more.
bool passes_in_gmp(const mpz_class& n) { return mpz_probab_prime_p(n.get_mpz_t(), 24) != 0; }

// Nine numbers in ten have a factor below 300, so those come first.
bool has_small_factor(const mpz_class& n, std::size_t bits) {
  if (mpz_even_p(n.get_mpz_t()) != 0) return true;
  for (const std::size_t limit : {std::size_t{52}, std::size_t{300}, 4 * bits}) {
    mpz_class primes;
    mpz_primorial_ui(primes.get_mpz_t(), limit);
    if (gcd(primes, n) != 1) return true;
  }
  return false;
}

}  // namespace

bool is_probable_prime(const mpz_class& n) {
  if (n < 2) return false;
  const std::size_t bits = mpz_sizeinbase(n.get_mpz_t(), 2);
  if (bits < kLeastBits || bits > kMaxFieldBits) return passes_in_gmp(n);
  if (has_small_factor(n, bits)) return false;
  const auto backend = detail::fastest_backend(n, {detail::usable_features()});
  if (backend->spec().method == Method::limbs) return passes_in_gmp(n);
  detail::announce(backend->spec().name);
  return is_strong_probable_prime(*backend) && is_strong_lucas_probable_prime(*backend);
}

}  // namespace pmns
