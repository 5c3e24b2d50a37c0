// The primes of the residue method's two bases, and arithmetic modulo one. For set-up only.
#pragma once
#include <pmns/parameters.hpp>

#include "residue/layout.hpp"
#include "support/integers.hpp"

namespace pmns::detail::residue {

/// Values are in [0, m).
struct SmallPrime {
  std::uint64_t m;

  [[nodiscard]] std::uint64_t of(const mpz_class& x) const { return mpz_fdiv_ui(x.get_mpz_t(), m); }
  [[nodiscard]] std::uint64_t times(std::uint64_t a, std::uint64_t b) const {
    return static_cast<std::uint64_t>(Uint128{a} * b % m);
  }
  [[nodiscard]] std::uint64_t power(std::uint64_t x, std::uint64_t exponent) const;
  [[nodiscard]] std::uint64_t inverse(std::uint64_t x) const { return power(x, m - 2); }
  /// x^0 to x^(count - 1)
  [[nodiscard]] std::vector<std::uint64_t> powers(std::uint64_t x, int count) const;
  /// A polynomial's values at each of `points`.
  [[nodiscard]] std::vector<std::uint64_t> values(const Polynomial& x,
                                                  const std::vector<std::uint64_t>& points) const;
};

/// The roots of E are `root` times the powers of `unity`, which has order n.
struct Roots {
  std::uint64_t root;
  std::uint64_t unity;

  /// All n of them, by their powers of `unity`.
  [[nodiscard]] std::vector<std::uint64_t> all(SmallPrime prime, int n) const;
};

/// For a prime of a verified base.
Roots roots_of(const Polynomial& external, SmallPrime prime);

/// The place in kSizes of a system's size, or of the first one of its degree. -1 if there is none.
int size_index(int n, int primes = 0);

mpz_class product_of(const std::vector<mpz_class>& base);

/// The largest primes that suit the system's E and M.
std::array<std::vector<mpz_class>, 2> find_bases(const System& system, int primes);

/// Throws unless the bases meet the conditions of docs/internals/residue.md.
void check_bases(const System& system);

}  // namespace pmns::detail::residue
