#include "gen/modulus.hpp"

#include <pmns/error.hpp>
#include <pmns/primes.hpp>
#include <set>

#include "parameters/registry.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns::detail {

// The factors are secret, so the messages give their places and not their values.
void check_modulus(const mpz_class& modulus, const std::vector<mpz_class>& factors) {
  check_modulus_range(modulus);
  if (factors.empty()) {
    if (is_probable_prime(modulus)) return;
    throw Error(
        "the modulus is composite, and PMNS needs its prime factors: it takes a root of E modulo "
        "each, and finding one without them is as hard as factoring. Field(n) takes any modulus "
        "without them");
  }
  mpz_class product = 1;
  for (auto factor = factors.begin(); factor != factors.end() && abs(product) <= modulus;
       ++factor) {
    product *= *factor;
  }
  if (product != modulus) {
    throw Error(
        "the product of the factors is not the modulus; list each prime as often as it divides it");
  }
  std::set<mpz_class> tested;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (tested.insert(factors[i]).second && !is_probable_prime(factors[i])) {
      throw Error(formatted("factor {} is not prime", i + 1));
    }
  }
}

}  // namespace pmns::detail
