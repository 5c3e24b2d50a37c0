#pragma once
#include <gmpxx.h>

#include <vector>

namespace pmns::detail {

/// Throws unless the modulus is an odd prime, or `factors` are its odd prime factors, each as
/// often as it divides the modulus.
void check_modulus(const mpz_class& modulus, const std::vector<mpz_class>& factors);

}  // namespace pmns::detail
