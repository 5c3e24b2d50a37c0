#pragma once
#include <map>
#include <optional>
#include <vector>

#include "gen/power_roots.hpp"

namespace pmns::detail {

/// The irreducible factors of a monic polynomial over the integers, highest degree first.
std::vector<Polynomial> integer_factors(const Polynomial& x);

/// Whether x is its own only factor.
bool is_irreducible(const Polynomial& x);

/// The largest k for which x is a polynomial in X^k.
int spacing(const Polynomial& x);

/// Roots of small polynomials modulo a product of primes, which may repeat.
class RootFinder {
 public:
  RootFinder(const std::vector<mpz_class>& factors, Context& context);

  /// A root other than zero, chosen by the seed.
  std::optional<mpz_class> find(const Polynomial& external);

  /// The distinct ones.
  [[nodiscard]] std::size_t primes() const { return primes_.size(); }
  /// Whether they are so many that a search may find no E with a root.
  [[nodiscard]] bool has_many_primes() const;
  /// With many primes, a far quicker way than `find` to learn that there is no root.
  bool rules_out(const Polynomial& external);
  /// The work so far, in exponentiations of 2048 bits.
  [[nodiscard]] double work() const;

 private:
  struct Prime {
    mpz_class p;
    int exponent = 0;
    std::map<int, PowerRoots> powers{};
    std::map<Polynomial, std::vector<mpz_class>> known{};

    PowerRoots& power_roots(int k);
  };

  std::optional<mpz_class> find_modulo(Prime& prime, const Polynomial& external);
  std::vector<mpz_class> all_roots(Prime& prime, const Polynomial& f);

  std::vector<Prime> primes_;
  Context& context_;
};

}  // namespace pmns::detail
