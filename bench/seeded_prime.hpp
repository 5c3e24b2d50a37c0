// Reproducible primes for the sizes that have no standard one.
#pragma once
#include <gmpxx.h>

#include <functional>
#include <optional>

namespace pmns::bench {

/// An odd number of exactly `bits` bits that depends on `seed` alone, on every platform.
mpz_class seeded_number(int bits, unsigned seed);

/// The distance from the odd `start` to the first prime at or above it. `tested` is told how many
/// candidates have failed so far. Needs start > 2^64.
unsigned long distance_to_prime(const mpz_class& start, const std::function<void(int)>& tested);

/// distance_to_prime(seeded_number(bits, bits)) for round sizes whose search takes minutes.
std::optional<unsigned long> recorded_distance(int bits);

bool is_prime(const mpz_class& x);

}  // namespace pmns::bench
