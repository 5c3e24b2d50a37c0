#include "primes/primes.hpp"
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
    for (const std::uint32_t limit : {0U, 3U, 4U, 10U, 26U, 1000U, 140'001U}) {
      const detail::Sieve sieve(limit, safe);
      const mpz_class start = random_bits(200) | 3;
      mpz_class primes;
      mpz_primorial_ui(primes.get_mpz_t(), std::max(limit, 1U) - 1);
      detail::PlaceSet left = sieve.survivors(detail::limbs_in_place(start), 1536, 2);
      for (std::size_t i = 0; i < left.count(); ++i) {
        const mpz_class n = start + sieve.step() * i;
        if (gcd(primes, safe ? n * (n / 2) : n) == 1) {
          ASSERT_EQ(left.take(), i) << limit;
        }
      }
      EXPECT_EQ(left.any(), 0) << limit;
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

TEST(PrevPrime, IsUndoneByGmpsNextPrime) {
  Polynomial starts = {
      3, 4, 5, 100, named_prime("p256"), named_prime("p256") + 1, named_prime("p256") + 2};
  for (const int bits : {64, 118, 119, 120, 128, 192, 600}) {
    starts.insert(starts.end(),
                  {detail::power_of_two(bits), random_below(detail::power_of_two(bits))});
  }
  // Some of these are more than one stretch of candidates above their prime.
  for (int i = 0; i < 150; ++i) starts.push_back(random_below(detail::power_of_two(127)));
  for (int turn = 0; const mpz_class& n : starts) {
    const mpz_class prime = prev_prime(n, 1 + turn++ % 3);
    mpz_class next;
    mpz_nextprime(next.get_mpz_t(), prime.get_mpz_t());
    EXPECT_TRUE(gmp_says_prime(prime) && prime < n && next >= n) << n;
  }
  for (const mpz_class& n : Polynomial{2, 0, -detail::power_of_two(200)}) {
    EXPECT_THAT(error_of([&] { prev_prime(n); }), HasSubstr("less than 3"));
  }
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

TEST(PrimeSearch, DrawsPrimesOfTheSizeAskedFor) {
  for (const bool safe : {false, true}) {
    for (const int bits : {2, 3, 4, 5, 6, 7, 8, 63, 64, 65, 128, 257}) {
      if (safe && bits == 2) continue;
      const mpz_class p = detail::random_prime(detail::index(bits), {safe, 1 + bits % 2});
      EXPECT_EQ(detail::bit_length(p), bits);
      EXPECT_TRUE(gmp_says_prime(p) && (!safe || gmp_says_prime(p / 2))) << p;
    }
  }
}

TEST(PrimeSearch, ReportsProgressAndCanBeCancelled) {
  const auto progress = [](double done) {
    EXPECT_TRUE(done >= 0 && done <= 1);
    throw Error("enough");
  };
  EXPECT_EQ(error_of([&] {
              detail::prime_above(random_bits(512), {true, 2, progress});
            }),
            "enough");
}

}  // namespace
}  // namespace pmns::test
