// The polynomials E that the generator tries. Some may factor over the integers.
#pragma once
#include <vector>

#include "math/polynomial.hpp"

namespace pmns::detail {

/// X^n - lambda
Polynomial binomial(int n, int lambda);
/// The same, by |lambda|.
std::vector<Polynomial> binomials(int n, int max_lambda);

/// The other families in Table 2 of "PMNS arithmetic for elliptic curve cryptography", and the
/// trinomials X^n +- X^k +- 1 with k up to n/2. Those whose roots are quickest to find come first.
std::vector<Polynomial> sparse_families(int n);

/// X^n + aX^(n/2) + c with a^2 < 4c, by the rounding error that they cause.
std::vector<Polynomial> spectral_family(int n);

}  // namespace pmns::detail
