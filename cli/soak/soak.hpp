#pragma once
#include <map>
#include <pmns/pmns.hpp>

#include "cli/soak/dice.hpp"

namespace pmns::cli {

// The soak of all that is built on multiplication: powers, batches, primes and RSA.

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

/// A random sequence of field operations on a few registers, with the values that GMP gives for it.
/// GMP runs once, however many fields replay the program.
class SoakProgram {
 public:
  SoakProgram(const Parameters& parameters, std::int64_t multiplications, std::uint64_t seed);

  /// For an integer method.
  SoakProgram(const mpz_class& modulus, std::int64_t multiplications, std::uint64_t seed);

  /// Throws CheckFailed at the first value that differs from GMP's. For a PMNS it returns the
  /// coefficients of the registers, which every instruction set and thread count must agree on.
  [[nodiscard]] std::vector<Polynomial> run(const Field& field) const;

 private:
  /// A step is given the field, its destination and its two operands.
  using Action = std::function<void(const Field&, Element& r, const Element& a, const Element& b)>;
  struct Step {
    std::size_t r, a, b;
    Action act;
  };

  class Writer;

  std::vector<Step> steps_;
  bool pmns_;
};

/// Of a prime.
inline constexpr int kSmallestSoakBits = 3;

struct SoakOptions {
  std::uint64_t seed = 1;
  std::int64_t multiplications = 1'000'000;
  int max_bits = 2048;
  int min_bits = 1;
  bool no_pmns = false;
  std::string method{};  ///< If not empty, the only PMNS method, and no integer method runs.
};

/// Runs random programs and calls against GMP on fresh moduli, over every method, instruction
/// set and scheduler, and prints the counts. The first disagreement is a CheckFailed.
void run_soak(const SoakOptions& options);

}  // namespace pmns::cli
