#pragma once
#include <span>

#include "gen/context.hpp"
#include "math/polynomial.hpp"

namespace pmns::detail {

/// Reductions in doubles feed in this many bits a round, and half as many after each failure.
inline constexpr int kBitsPerRound = 20;

/// A reduced basis of the polynomials of degree below n that vanish at gamma.
Matrix reduced_basis(const mpz_class& modulus, const mpz_class& gamma, int n, Context& context,
                     int bits_per_round = kBitsPerRound);

/// Shortens a reduced basis further with deep insertions. Lengths are measured with each column
/// times its weight, if there are any.
void deepen(Matrix& basis, const Context& context, std::span<const double> weights = {});

}  // namespace pmns::detail
