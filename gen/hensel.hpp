// Roots of any polynomial modulo a prime, and their lifts to its powers.
#pragma once
#include <optional>
#include <vector>

#include "math/polynomial.hpp"

namespace pmns::detail {

/// The roots that f and g share modulo p, in order. They may not both be zero modulo p.
std::vector<mpz_class> common_roots(const Polynomial& f, const Polynomial& g, const mpz_class& p);

/// A root of f modulo p^exponent, if there is one. It is above `start`, a root modulo p, unless
/// that does not lift. f has no repeated factor over the integers.
std::optional<mpz_class> lift_root(const Polynomial& f, const mpz_class& start, const mpz_class& p,
                                   int exponent);

}  // namespace pmns::detail
