#pragma once
#include <pmns/parameters.hpp>

#include "pmns/method.hpp"

namespace pmns::detail {

/// Whether n is 32, 64 or 128, and E = X^n + a X^(n/2) + c with a^2 < 4c <= 2^12.
bool suits_spectral(const Polynomial& external);

/// The factor by which such an E multiplies the rounding error.
double error_factor(const Polynomial& external);

/// The predicate that docs/spectral.md proves.
Bounds spectral_bounds(const System& system);

}  // namespace pmns::detail
