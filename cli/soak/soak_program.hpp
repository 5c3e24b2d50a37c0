#pragma once
#include <functional>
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

}  // namespace pmns::cli
