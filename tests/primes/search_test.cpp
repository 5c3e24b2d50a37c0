#include "primes/search.hpp"

#include "primes/sieve.hpp"
#include "tests/field/every_method.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;
using Integers = std::vector<mpz_class>;

mpz_class gmp_next_prime(mpz_class n) {
  mpz_nextprime(n.get_mpz_t(), n.get_mpz_t());
  return n;
}

TEST(Sieve, LeavesJustTheNumbersWithNoSmallFactor) {
  for (const bool safe : {false, true}) {
    for (const std::uint64_t limit : {0UL, 3UL, 4UL, 10UL, 26UL, 1000UL, 140'001UL}) {
      const detail::Progression candidates{random_bits(200) | 3, 1500, safe};
      mpz_class primes;
      mpz_primorial_ui(primes.get_mpz_t(), std::max(limit, 1UL) - 1);
      std::vector<std::size_t> expected;
      for (std::size_t i = 0; i < candidates.count; ++i) {
        const mpz_class n = candidates[i];
        if (gcd(primes, safe ? n * (n / 2) : n) == 1) expected.push_back(i);
      }
      EXPECT_EQ(survivors(candidates, limit, 2), expected) << limit;
    }
  }
}

TEST(NextPrime, MatchesGmp) {
  for (int n = -3; n < 1400; ++n) {
    ASSERT_EQ(next_prime(n), gmp_next_prime(n)) << n;
    ASSERT_EQ(detail::prime_above(n, {}), gmp_next_prime(n)) << n;
  }
  // The second begins a gap of 1132, which takes several sieves.
  for (const mpz_class& n :
       Integers{power_of_two(64) - 59, 1693182318746371, random_bits(65), random_bits(256),
                power_of_two(512) - 1, random_bits(700), power_of_two(1024)}) {
    const mpz_class expected = gmp_next_prime(n);
    for (const int threads : {1, 2, 5}) EXPECT_EQ(next_prime(n, threads), expected) << n;
    EXPECT_EQ(next_prime(expected - 1), expected);
    EXPECT_EQ(detail::prime_above(n, {}), expected) << n;
  }
  EXPECT_THAT(error_of([] { next_prime(1, 0); }), HasSubstr("thread count"));
}

TEST(PrimeSearch, FindsTheNextSafePrime) {
  Integers starts = {random_bits(40), random_bits(64), random_bits(130)};
  for (int n = -1; n < 300; ++n) starts.emplace_back(n);
  for (const mpz_class& n : starts) {
    mpz_class expected = gmp_next_prime(n);
    while (!gmp_says_prime(expected / 2)) expected = gmp_next_prime(expected);
    EXPECT_EQ(detail::prime_above(n, {.safe = true, .threads = 2}), expected) << n;
  }
}

TEST(PrimeSearch, ReportsProgressAndCanBeCancelled) {
  const auto progress = [](std::string_view stage, double done) {
    EXPECT_TRUE(done >= 0 && done <= 1);
    if (stage != "sieving") throw Error("enough");
  };
  EXPECT_EQ(error_of([&] {
              detail::prime_above(random_bits(512), {true, 2, progress});
            }),
            "enough");
}

}  // namespace
}  // namespace pmns::test
