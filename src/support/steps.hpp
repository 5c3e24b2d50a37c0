// Nothing interrupts a call into GMP. So under a watch, a power or a primality test that would be
// long runs as single products instead, with checkpoints between them. Neither is constant time.
#pragma once
#include <gmpxx.h>

#include <cstddef>

namespace pmns::detail {

/// Whether this thread is watched, and that many products could take a third of a second.
bool needs_steps(mpz_srcptr modulus, std::size_t products);

/// As mpz_powm.
void power_in_gmp(mpz_ptr r, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

/// As mpz_probab_prime_p, which takes the Baillie-PSW test for its first 24 rounds.
bool prime_in_gmp(const mpz_class& n, int rounds);

/// What those two do when they need steps. The modulus is positive, and the exponent not negative.
mpz_class power_in_steps(const mpz_class& base, const mpz_class& exponent,
                         const mpz_class& modulus);
/// The Baillie-PSW test, for an n above 2^64.
bool prime_in_steps(const mpz_class& n);

/// Rounds of Miller and Rabin's test, to bases that depend only on an odd n > 3. `power` is as
/// powm.
using PowerFunction = mpz_class (*)(const mpz_class&, const mpz_class&, const mpz_class&);
bool passes_miller_rabin(const mpz_class& n, long rounds, PowerFunction power);

}  // namespace pmns::detail
