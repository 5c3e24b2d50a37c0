#pragma once
#include <gmpxx.h>

#include <memory>
#include <vector>

#include "bench/case.hpp"

namespace pmns::bench {

/// The inputs of a case. Contestants with the same operation and modulus get the same values.
struct Operands {
  explicit Operands(const Case& spec);

  Op op;
  int threads;
  mpz_class modulus;
  mpz_class order;                ///< A multiple of the order of every unit
  std::vector<mpz_class> starts;  ///< Chain i starts from starts[0]^(i + 1).
  mpz_class operand;              ///< The other factor or term of each step
  mpz_class exponent;             ///< As long as the modulus

  /// What GMP says each chain holds after this many steps.
  [[nodiscard]] std::vector<mpz_class> expected(long steps) const;
};

/// Dependent chains of one operation: each step needs the result of the step before.
class Contestant {
 public:
  virtual ~Contestant() = default;

  void run(long steps) {
    advance(steps);
    steps_ += steps;
  }

  /// Checks the outcome of every step so far, the timed ones included.
  [[nodiscard]] bool agrees_with_gmp(const Operands& operands) const {
    return values() == operands.expected(steps_);
  }

 private:
  virtual void advance(long steps) = 0;
  [[nodiscard]] virtual std::vector<mpz_class> values() const = 0;

  long steps_ = 0;
};

/// Works through the public interface of the field alone.
std::unique_ptr<Contestant> field_contestant(const Field& field, const Operands& operands);

}  // namespace pmns::bench
