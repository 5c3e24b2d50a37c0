// Modular powers of integers, in one call and for a modulus of any size.
#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <span>
#include <vector>

namespace pmns {

/// As mpz_powm: the result is in [0, |modulus|), and a negative exponent inverts the base. A
/// modulus of zero, or an inverse that does not exist, is an Error.
PMNS_API mpz_class powm(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus);

/// The same in constant time, for even moduli and any exponent too. The signs, the counts of
/// limbs, the modulus's length in bits and whether it is odd are public.
PMNS_API mpz_class powm_sec(const mpz_class& base, const mpz_class& exponent,
                            const mpz_class& modulus);

/// powm_sec for each item, on up to `threads` threads. The spans have equal lengths, but one that
/// holds a single value serves every item. An Error names the index at fault.
PMNS_API std::vector<mpz_class> powm_batch(std::span<const mpz_class> bases,
                                           std::span<const mpz_class> exponents,
                                           std::span<const mpz_class> moduli, int threads = 1);

/// The same for public values, by whichever is fastest: lanes, powm, or a table for a single base.
PMNS_API std::vector<mpz_class> powm_batch_vartime(std::span<const mpz_class> bases,
                                                   std::span<const mpz_class> exponents,
                                                   std::span<const mpz_class> moduli,
                                                   int threads = 1);

}  // namespace pmns
