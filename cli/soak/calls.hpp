// The soak of all that is built on multiplication: powers, batches, primes and RSA.
#pragma once
#include <map>
#include <pmns/pmns.hpp>

#include "cli/soak/dice.hpp"

namespace pmns::cli {

using SoakCounts = std::map<std::string, std::int64_t>;

/// Makes random calls, counts their results, and throws CheckFailed at the first that differs from
/// GMP's. A call takes up to about `effort` multiplications.
class SoakCalls {
 public:
  SoakCalls(std::uint64_t seed, int effort, SoakCounts& counts)
      : dice_(seed), effort_(effort), counts_(counts) {}

  /// FixedBase, multi_pow_vartime, sqr_repeated and the three batches.
  void check_field(const Field& field);

  /// powm, powm_sec and powm_batch.
  void check_functions(const mpz_class& modulus);

  /// next_prime and is_probable_prime. Returns a random prime of `bits` bits, which is at least 3.
  mpz_class check_prime(int bits);

  /// Both forms of the private operation, for two odd primes.
  void check_rsa(const mpz_class& p, const mpz_class& q);

 private:
  using Integers = std::vector<mpz_class>;

  void check_fixed_base(const Field& field);
  void check_product(const Field& field);
  void check_batches(const Field& field);

  int between(int least, int most) { return dice_.between(least, most); }
  mpz_class base_for(const mpz_class& modulus);
  /// Negative now and then, if the base has an inverse.
  mpz_class exponent_for(const mpz_class& base, const mpz_class& modulus, int most_bits);
  void expect(const std::string& call, const mpz_class& actual, const mpz_class& right);

  Dice dice_;
  int effort_;
  SoakCounts& counts_;
};

}  // namespace pmns::cli
