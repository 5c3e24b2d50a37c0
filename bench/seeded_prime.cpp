#include "bench/seeded_prime.hpp"

#include <algorithm>
#include <pmns/field.hpp>
#include <random>

#include "parallel/cores.hpp"
#include "primes/search.hpp"

namespace pmns::bench {

mpz_class seeded_number(int bits, unsigned seed) {
  std::mt19937_64 random(seed);
  mpz_class x;
  for (int filled = 0; filled < bits; filled += 64) {
    x = (x << 64) + static_cast<unsigned long>(random());
  }
  const mpz_class top = mpz_class(1) << static_cast<unsigned>(bits - 1);
  return (x % top) | top | 1;
}

unsigned long distance_to_prime(const mpz_class& start,
                                const std::function<void(double)>& progress) {
  // This is next_prime, with progress.
  const mpz_class prime = detail::prime_above(
      start - 1,
      {.threads = std::min(detail::available_cores(), kMaxThreads), .progress = progress});
  return mpz_class(prime - start).get_ui();
}

std::optional<unsigned long> recorded_distance(int bits) {
  switch (bits) {
    case 10240:
      return 7132;
    case 12288:
      return 822;
    case 16384:
      return 14372;
    default:
      return std::nullopt;
  }
}

}  // namespace pmns::bench
