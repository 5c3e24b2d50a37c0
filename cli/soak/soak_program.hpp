#pragma once
#include <cstdint>
#include <pmns/pmns.hpp>
#include <vector>

namespace pmns::cli {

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
  enum class Op {
    mul,
    sqr,
    add,
    sub,
    neg,
    reduce,
    inverse,
    inverse_vartime,
    pow,
    pow_vartime,
    load,
    load_randomised,
    load_coefficients,
    through_bytes,
    check_value,
    check_equal,
    check_no_inverse,
  };

  struct Step {
    Op op;
    std::size_t r;
    std::size_t a;
    std::size_t b;
    Polynomial data{};  ///< Coefficients, or one number: an input, an exponent or the right answer
  };

  class Writer;

  std::vector<Step> steps_;
  std::uint64_t seed_;
  bool pmns_;
};

}  // namespace pmns::cli
