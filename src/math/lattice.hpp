// The lattice of polynomials that vanish at gamma, in exact integers. For set-up only: slow, and
// not constant time.
#pragma once

#include "math/polynomial.hpp"
#include "support/integers.hpp"

namespace pmns::detail {

/// The polynomials that vanish at gamma, which a reduction adds: the rows of a basis, or the
/// rotations of one polynomial M.
enum class Zeros { basis, rotations };

/// The rows of G.
Matrix zeros_of(const System& system, Zeros zeros);

/// The sums of magnitudes, column by column. The largest is the 1-norm.
Polynomial column_sums(const Matrix& rows);

bool has_odd_determinant(const Matrix& rows);

/// -rows^-1 mod 2^128. Needs an odd determinant.
std::vector<std::vector<Uint128>> negated_inverse(const Matrix& rows);

/// The Montgomery-like reduction by the rows of G.
class Lattice {
 public:
  explicit Lattice(Matrix rows);

  /// The centred q for which c + q * G = 0 (mod 2^bits), with bits at most 128.
  [[nodiscard]] Polynomial quotient(const Polynomial& c, int bits) const;
  /// (c + q * G) / 2^bits
  [[nodiscard]] Polynomial divide(Polynomial c, int bits) const;

 private:
  Matrix rows_;
  std::vector<std::vector<Uint128>> inverse_;
};

/// A polynomial with coefficients below rho whose value at gamma is 2^exponent.
Polynomial represent_power_of_two(const System& system, Zeros zeros, int exponent);

}  // namespace pmns::detail
