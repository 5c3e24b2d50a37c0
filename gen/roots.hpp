#pragma once
#include <map>
#include <optional>
#include <vector>

#include "gen/power_roots.hpp"

namespace pmns::detail {

/// The irreducible factors of a monic polynomial over the integers, highest degree first.
std::vector<Polynomial> integer_factors(const Polynomial& x);

/// The largest k for which x is a polynomial in X^k.
int spacing(const Polynomial& x);

/// Roots of small polynomials modulo a product of distinct primes.
class RootFinder {
 public:
  RootFinder(const std::vector<mpz_class>& primes, Context& context);

  /// A root other than zero, chosen by the seed.
  std::optional<mpz_class> find(const Polynomial& external);

 private:
  struct Prime {
    mpz_class p;
    std::map<int, PowerRoots> powers;
    std::map<Polynomial, std::vector<mpz_class>> known;
  };

  std::optional<mpz_class> find_modulo(Prime& prime, const Polynomial& external);
  std::optional<mpz_class> power_root(Prime& prime, const mpz_class& a, int k);
  std::vector<mpz_class> all_roots(Prime& prime, const Polynomial& f);

  std::vector<Prime> primes_;
  Context& context_;
};

}  // namespace pmns::detail
