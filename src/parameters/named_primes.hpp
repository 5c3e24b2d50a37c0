#pragma once
#include <gmpxx.h>

namespace pmns::detail {

/// Whether named_prime gives this number. Any other modulus may be a secret, such as an RSA factor.
bool is_named_prime(const mpz_class& n);

}  // namespace pmns::detail
