// Modular powers of integers, in one call and for a modulus of any size.
#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

namespace pmns {

/// As mpz_powm: the result is in [0, |modulus|), and a negative exponent inverts the base. A
/// modulus of zero, or an inverse that does not exist, is an Error.
PMNS_API mpz_class powm(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus);

/// The same in constant time, for even moduli and any exponent too. The modulus, the signs and the
/// counts of limbs are public.
PMNS_API mpz_class powm_sec(const mpz_class& base, const mpz_class& exponent,
                            const mpz_class& modulus);

}  // namespace pmns
