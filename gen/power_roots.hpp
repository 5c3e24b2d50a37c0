#pragma once
#include <gmpxx.h>

#include <map>
#include <optional>
#include <vector>

#include "gen/context.hpp"

namespace pmns::detail {

/// k-th roots modulo a prime, however many small factors p - 1 has.
///
/// With p - 1 = smooth * rest, where `rest` is prime to k, one exponentiation gives a root up to an
/// element of order dividing `smooth`. A discrete logarithm in that subgroup corrects it.
class PowerRoots {
 public:
  PowerRoots(mpz_class p, int k);

  /// One of the x with x^k = a, at random, if there is one.
  std::optional<mpz_class> root(const mpz_class& a, Context& context);

  /// False if Jacobi's symbol, which is quick, shows that a has no root.
  [[nodiscard]] bool may_have_root(const mpz_class& a) const;
  /// Takes an exponentiation only if p - 1 and k share a factor above 2.
  bool has_root(const mpz_class& a);

  /// The full-length ones so far.
  [[nodiscard]] std::size_t exponentiations() const { return near_roots_.size(); }

 private:
  /// a over the k-th power of its near root. Its order divides `smooth`.
  mpz_class miss(const mpz_class& a);
  const mpz_class& generator(Context& context);
  mpz_class near_root(const mpz_class& a);

  mpz_class p_;
  int k_;
  std::vector<unsigned long> primes_;  ///< of `smooth`, in order, with their repeats
  mpz_class smooth_ = 1;
  mpz_class rest_;
  mpz_class count_;  ///< of the roots of each k-th power
  mpz_class generator_;
  std::map<mpz_class, mpz_class> near_roots_;
};

}  // namespace pmns::detail
