#include "primes/small_factors.hpp"

#include "tests/support.hpp"

namespace pmns::test {
namespace {

bool has_tiny_factor(const mpz_class& n) {
  return detail::has_tiny_factor(mpz_limbs_read(n.get_mpz_t()), mpz_size(n.get_mpz_t()));
}

TEST(TinyFactors, AreFoundUpToTheCountOfBits) {
  for (const int limbs : {2, 3, 4, 5, 16, 47, 64}) {
    mpz_class cofactor;
    mpz_ui_pow_ui(cofactor.get_mpz_t(), 65537, detail::index(4 * limbs - 1));
    EXPECT_FALSE(has_tiny_factor(cofactor));
    const mpz_class full = detail::power_of_two(64 * limbs) - 1;
    for (int q = 2; q < 64 * limbs; ++q) {
      EXPECT_TRUE(has_tiny_factor(q * cofactor)) << q;
      EXPECT_TRUE(has_tiny_factor(full - full % q)) << q;
    }
  }
}

TEST(TinyFactors, AreNotFoundInPrimes) {
  for (const int exponent : {89, 107, 127, 521, 607, 1279, 4253, 23209})
    EXPECT_FALSE(has_tiny_factor(detail::power_of_two(exponent) - 1)) << exponent;
  for (int bits = 65; bits < 600; bits += 13) EXPECT_FALSE(has_tiny_factor(random_prime(bits)));
}

}  // namespace
}  // namespace pmns::test
