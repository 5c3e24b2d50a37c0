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

 private:
  const mpz_class& generator(Context& context);
  mpz_class near_root(const mpz_class& a);

  mpz_class p_;
  int k_;
  std::vector<unsigned long> primes_;  ///< of `smooth`, in order, with their repeats
  mpz_class smooth_ = 1;
  mpz_class rest_;
  mpz_class generator_;
  std::map<mpz_class, mpz_class> near_roots_;
};

}  // namespace pmns::detail
