// Reproducible primes for the sizes that have no standard one.
#pragma once
#include <gmpxx.h>

#include <functional>
#include <optional>

namespace pmns::bench {

/// An odd number of exactly `bits` bits that depends on `seed` alone, on every platform.
mpz_class seeded_number(int bits, unsigned seed);

/// The distance from the odd `start` to the first prime at or above it. `progress` is told the
/// chance of having met one by now.
unsigned long distance_to_prime(const mpz_class& start,
                                const std::function<void(double)>& progress);

/// distance_to_prime(seeded_number(bits, bits)) for round sizes whose search takes minutes.
std::optional<unsigned long> recorded_distance(int bits);

}  // namespace pmns::bench
