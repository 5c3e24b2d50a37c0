#pragma once
#include <gmp.h>

namespace pmns::detail {

/// pmns::powm on GMP's own types, so that the C form copies nothing. r may be any of the others.
void powm(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

}  // namespace pmns::detail
