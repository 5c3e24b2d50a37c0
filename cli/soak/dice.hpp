// The soak's random choices, which are the same with every version of GMP and of the C++ library.
#pragma once
#include <algorithm>
#include <random>
#include <string_view>

#include "support/integers.hpp"

namespace pmns::cli {

struct DrawnModulus {
  std::string_view shape;
  mpz_class value;
};

inline constexpr int kModulusShapes = 7;

class Dice : public std::mt19937_64 {
 public:
  using mersenne_twister_engine::mersenne_twister_engine;

  /// Each of these three is uniform. `most` can come up, and 2^count cannot.
  std::size_t below(std::size_t bound) { return (*this)() % bound; }
  int between(int least, int most) {
    return least + static_cast<int>(below(detail::index(most - least + 1)));
  }
  mpz_class bits(int count) {
    mpz_class x;
    int drawn = 0;
    for (; drawn < count; drawn += 64) x = (x << 64) + (*this)();
    return x >> detail::index(drawn - count);
  }

  /// Below 2^count, in long runs of ones and of zeros, which carries travel far in.
  mpz_class runs(int count) {
    mpz_class x = detail::power_of_two(count) - 1;
    for (int edges = between(0, 6); edges > 0; --edges)
      x ^= detail::power_of_two(between(0, count)) - 1;
    return x;
  }

  /// A modulus of that many bits, or a few less for a prime power. `turn` picks the shape.
  DrawnModulus modulus(int count, int turn) {
    const mpz_class top = detail::power_of_two(count - 1);
    switch (turn % kModulusShapes) {
      case 0:
        return {"odd", top | bits(count) | 1};
      case 1: {
        const int zeros = between(1, below(2) == 0 ? std::min(count, 3) : count);
        return {"even", top | (bits(count) & -detail::power_of_two(zeros))};
      }
      case 2:
        return {"prime power", prime_power(count)};
      case 3:
        return {"2^k - 1", 2 * top - 1};
      case 4:
        return {"2^k + 1", top | 1};
      case 5:
        return {"2^k", top};
      default:
        return {"runs of bits", top | runs(count) | 1};
    }
  }

 private:
  mpz_class prime_power(int count) {
    mpz_class prime = bits(between(1, std::clamp(count / 2, 1, 100))) | 2;
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    mpz_class power = 1;
    while (detail::bit_length(power * prime) <= count) power *= prime;
    return power;
  }
};

}  // namespace pmns::cli
