#include "bench/seeded_prime.hpp"

#include <flint/ulong_extras.h>

#include <algorithm>
#include <random>
#include <vector>

#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

constexpr unsigned long kWindow = 1UL << 15;

// The even distances d below kWindow for which start + d has no small factor.
std::vector<unsigned long> sieve(const mpz_class& start) {
  // Sieving to bits^2 / 4 costs about as much as one primality test.
  const unsigned long bits = mpz_sizeinbase(start.get_mpz_t(), 2);
  std::vector<bool> divisible(kWindow);
  n_primes_t primes;
  n_primes_init(primes);
  for (unsigned long q = n_primes_next(primes); q < bits * bits / 4; q = n_primes_next(primes)) {
    for (unsigned long d = mpz_cdiv_ui(start.get_mpz_t(), q); d < kWindow; d += q) {
      divisible[d] = true;
    }
  }
  n_primes_clear(primes);
  std::vector<unsigned long> survivors;
  for (unsigned long d = 0; d < kWindow; ++d) {
    if (!divisible[d]) survivors.push_back(d);
  }
  return survivors;
}

}  // namespace

mpz_class seeded_number(int bits, unsigned seed) {
  std::mt19937_64 random(seed);
  mpz_class x;
  for (int filled = 0; filled < bits; filled += 64) {
    x = (x << 64) + static_cast<unsigned long>(random());
  }
  const mpz_class top = mpz_class(1) << static_cast<unsigned>(bits - 1);
  return (x % top) | top | 1;
}

unsigned long distance_to_prime(const mpz_class& start, const std::function<void(int)>& tested) {
  const auto cores = static_cast<std::size_t>(detail::available_cores());
  int failed = 0;
  for (unsigned long base = 0;; base += kWindow) {
    const std::vector<unsigned long> survivors = sieve(start + base);
    for (std::size_t first = 0; first < survivors.size(); first += cores) {
      const std::size_t last = std::min(first + cores, survivors.size());
      unsigned long least = kWindow;
#pragma omp parallel for num_threads(cores) reduction(min : least)
      for (std::size_t i = first; i < last; ++i) {
        if (is_prime(start + base + survivors[i])) least = std::min(least, survivors[i]);
      }
      if (least < kWindow) return base + least;
      tested(failed += static_cast<int>(last - first));
    }
  }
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

// Up to 24 repetitions, GMP runs the Baillie-PSW test and nothing more.
bool is_prime(const mpz_class& x) { return mpz_probab_prime_p(x.get_mpz_t(), 24) != 0; }

}  // namespace pmns::bench
