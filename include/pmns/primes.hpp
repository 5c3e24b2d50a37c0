#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmns {

/// A standard prime such as "modp8192" or "ffdhe2048", in any letter case. An unknown name is an
/// Error that lists the valid ones.
PMNS_API mpz_class named_prime(std::string_view name);

PMNS_API std::vector<std::string> prime_names();

/// The Baillie-PSW test, which no composite is known to pass. Nothing below 2 is prime. As in
/// GMP, the time depends on n.
PMNS_API bool is_probable_prime(const mpz_class& n);

/// That test, and then rounds of Miller and Rabin's, to bases that depend only on n.
PMNS_API bool is_stronger_probable_prime(const mpz_class& n, std::uint64_t extra_rounds);

/// As mpz_nextprime: the least probable prime above n, for any count of threads. Both may be
/// secrets: the time shows only their lengths, and roughly how many candidates lie between them.
PMNS_API mpz_class next_prime(const mpz_class& n, int threads = 1);

/// The same for the greatest one below n. An n below 3 is an Error.
PMNS_API mpz_class prev_prime(const mpz_class& n, int threads = 1);

}  // namespace pmns
