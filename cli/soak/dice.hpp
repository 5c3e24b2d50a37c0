// The soak's random choices, which are the same with every version of GMP and of the C++ library.
#pragma once
#include <gmpxx.h>

#include <cstdint>
#include <random>
#include <string_view>

namespace pmns::cli {

/// Uniform below 2^bits.
mpz_class random_bits(std::mt19937_64& random, int bits);

/// Uniform from `least` to `most`.
int random_between(std::mt19937_64& random, int least, int most);

/// Below 2^bits, in long runs of ones and of zeros, which carries travel far in.
mpz_class random_runs(std::mt19937_64& random, int bits);

struct DrawnModulus {
  std::string_view shape;
  mpz_class value;
};

inline constexpr int kModulusShapes = 7;

/// A modulus of `bits` bits, or a few less for a prime power. `turn` picks the shape.
DrawnModulus draw_modulus(std::mt19937_64& random, int bits, int turn);

}  // namespace pmns::cli
