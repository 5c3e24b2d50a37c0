// The inputs of a case, and what GMP makes of them.
#pragma once

#include <map>

#include "bench/case.hpp"

namespace pmns::bench {

using Integers = std::vector<mpz_class>;

/// Contestants with the same task and modulus get the same values. Every start and the operand are
/// prime to the modulus, so that no chain decays to zero.
class Operands {
 public:
  /// An RSA operation on a modulus that is not two known primes is an Error.
  explicit Operands(const Case& spec);

  Op op;
  int threads;
  mpz_class modulus;
  Integers factors;
  Integers starts;     ///< Chain i starts from starts[0]^(i + 1), if they share a modulus.
  mpz_class operand;   ///< The other factor or term of each step, or the fixed base
  mpz_class exponent;  ///< For RSA, the private one

  // One for each item, where items differ in them.
  Integers bases;  ///< Base i is operand^(i + 1).
  Integers exponents;
  Integers moduli;

  /// Without the order of the group, GMP can only check a chain of powers by repeating it. So such
  /// a chain starts again after a lap of this many steps. 0 for a chain that goes on.
  long lap = 0;

  /// The exponent that a fixed base is raised to when its chain holds x, as long as `exponent`.
  [[nodiscard]] mpz_class exponent_from(const mpz_class& x) const;

  /// Of a matrix, and the shares that recover a secret.
  [[nodiscard]] std::size_t rows() const {
    return mpz_class(sqrt(mpz_class(bases.size()))).get_ui();
  }
  [[nodiscard]] std::size_t threshold() const { return (bases.size() + 1) / 2; }

  /// What GMP says each chain holds after this many steps.
  [[nodiscard]] Integers expected(long steps) const;

 private:
  [[nodiscard]] Integers replayed(long steps) const;
  [[nodiscard]] mpz_class step(const mpz_class& x, std::size_t chain) const;
  [[nodiscard]] mpz_class program_step(const Integers& x, std::size_t chain) const;
  [[nodiscard]] bool chains_are_related() const;

  mutable std::map<long, Integers> replays_;
};

/// A private key as PKCS #1 holds it for the Chinese remainder theorem.
struct CrtKey {
  explicit CrtKey(const Operands& operands);
  mpz_class p, q, d_p, d_q, q_inverse;
};

/// An odd number of exactly `bits` bits that depends on `seed` alone, on every platform.
mpz_class seeded_number(int bits, unsigned seed);

bool gmp_calls_prime(const mpz_class& x);
mpz_class gmp_next_prime(const mpz_class& x);

}  // namespace pmns::bench
