#include "cli/soak/dice.hpp"

#include <algorithm>

#include "support/integers.hpp"

namespace pmns::cli {
namespace {

using detail::bit_length;
using detail::power_of_two;

mpz_class prime_power(std::mt19937_64& random, int bits) {
  mpz_class prime =
      random_bits(random, random_between(random, 1, std::clamp(bits / 2, 1, 100))) | 2;
  mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
  mpz_class power = 1;
  while (bit_length(power * prime) <= bits) power *= prime;
  return power;
}

}  // namespace

mpz_class random_bits(std::mt19937_64& random, int bits) {
  mpz_class x;
  int drawn = 0;
  for (; drawn < bits; drawn += 64) x = (x << 64) + static_cast<unsigned long>(random());
  return x >> static_cast<mp_bitcnt_t>(drawn - bits);
}

int random_between(std::mt19937_64& random, int least, int most) {
  return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
}

mpz_class random_runs(std::mt19937_64& random, int bits) {
  mpz_class x = power_of_two(bits) - 1;
  for (int edges = random_between(random, 0, 6); edges > 0; --edges) {
    x ^= power_of_two(random_between(random, 0, bits)) - 1;
  }
  return x;
}

DrawnModulus draw_modulus(std::mt19937_64& random, int bits, int turn) {
  const mpz_class top = power_of_two(bits - 1);
  switch (turn % kModulusShapes) {
    case 0:
      return {"odd", top | random_bits(random, bits) | 1};
    case 1: {
      const int zeros = random_between(random, 1, random() % 2 == 0 ? std::min(bits, 3) : bits);
      return {"even", top | (random_bits(random, bits) & -power_of_two(zeros))};
    }
    case 2:
      return {"prime power", prime_power(random, bits)};
    case 3:
      return {"2^k - 1", 2 * top - 1};
    case 4:
      return {"2^k + 1", top | 1};
    case 5:
      return {"2^k", top};
    default:
      return {"runs of bits", top | random_runs(random, bits) | 1};
  }
}

}  // namespace pmns::cli
