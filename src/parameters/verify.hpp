#pragma once
#include <pmns/parameters.hpp>

namespace pmns::detail {

/// Throws unless the modulus is odd, at least 3 and within kMaxModulusBits.
void check_modulus_range(const mpz_class& modulus);

void check_delta(int delta);

/// Throws unless the system computes correctly. Derives rho if it is 0.
void verify(System& system);

}  // namespace pmns::detail
