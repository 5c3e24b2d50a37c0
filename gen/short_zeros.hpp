// From a reduced basis to what a method stores: a basis of small 1-norm, or a short M.
#pragma once
#include <span>

#include "math/polynomial.hpp"

namespace pmns::detail {

/// Adds rows to one another while that lowers the largest column sums.
void lower_column_sums(Matrix& basis, std::span<const double> weights);

/// The rows, from the one whose rotations have the least 1-norm.
Matrix by_rotation_norm(const Matrix& basis, const Polynomial& external);

/// A zero that is invertible modulo (E, 2), and whose rotations have a small 1-norm: the best such
/// row of the basis, or else `odd_combination`.
Polynomial find_m(const Matrix& basis, const Polynomial& external);

/// The sum of rows that is 1 modulo 2, and so invertible for every E, shortened by even multiples.
Polynomial odd_combination(const Matrix& basis);

}  // namespace pmns::detail
