#include <pmns/pmns.h>

#include "integer/methods.hpp"
#include "support/watch.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;

void check_power(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  for (const auto power : {powm, powm_sec}) {
    if (exponent < 0 && gcd(base, modulus) != 1) {
      EXPECT_THAT(error_of([&] { power(base, exponent, modulus); }), HasSubstr("no inverse"));
    } else {
      EXPECT_EQ(power(base, exponent, modulus), power_mod(base, exponent, modulus))
          << base << " ^ " << exponent << " mod " << modulus;
    }
  }
}

TEST(Powm, AgreesWithGmpOnEverySmallCase) {
  for (int modulus = -8; modulus <= 12; ++modulus) {
    for (int base = -9; base <= 9 && modulus != 0; ++base) {
      for (int exponent = -2; exponent <= 3; ++exponent) check_power(base, exponent, modulus);
    }
  }
}

TEST(Powm, AgreesWithGmpOnEitherSideOfItsCutOffs) {
  for (const int bits : {300, 640, 1200, 2048, 4200}) {
    const mpz_class odd = random_below(power_of_two(bits)) | power_of_two(bits - 1) | 1;
    const mpz_class x = random_below(odd);
    const mpz_class e = random_below(power_of_two(520));
    for (const mpz_class& n : Polynomial{odd, -odd, 2 * odd, odd << 70}) {
      for (const mpz_class& base : Polynomial{0, n, 2, -x, x * n * n + x}) check_power(base, e, n);
      for (const mpz_class& exponent : Polynomial{0, 1, 65537, -e}) check_power(x | 1, exponent, n);
    }
  }
  check_power(3, power_of_two(300) + 1, power_of_two(3000));
  check_power(3, power_of_two(300) + 1, power_of_two(4096) - 1);
}

TEST(Powm, AgreesWithGmpOnShortExponents) {
  for (const int bits : {64, 320, 321, 4096, 4097}) {
    const mpz_class n = random_below(power_of_two(bits)) | power_of_two(bits - 1);
    const mpz_class limb = power_of_two(64);
    for (const mpz_class& e : Polynomial{0, 1, 4, 15, 19, 20, 32767, 32768, limb - 1, limb}) {
      for (const mpz_class& base : Polynomial{0, n / 3, -n * n - 5}) check_power(base, e, -n);
    }
  }
}

TEST(Powm, TakesAModulusPastTheLimitOfAField) {
  const mpz_class n = random_below(power_of_two(3 * kMaxFieldBits)) | 1;
  check_power(n / 3, 77, n);
  check_power(n / 3, 77, n + 1);
}

TEST(Powm, LeavesShortWorkToGmp) {
  const mpz_class n = power_of_two(16000) - 3;
  EXPECT_NE(detail::backend_that_beats_gmp(n, 1000), nullptr);
  EXPECT_EQ(detail::backend_that_beats_gmp(n, detail::kLeastPayingExponentBits - 1), nullptr);
  EXPECT_EQ(detail::backend_that_beats_gmp(power_of_two(255) - 19, 1000), nullptr);
}

// A watched power may give GMP no long call, and a watched base no long division.
TEST(Powm, IsTheSameUnderAWatch) {
  Watch watch([] {});
  const mpz_class odd = random_below(power_of_two(20000)) | 1;
  const mpz_class x = -random_below(power_of_two(5'000'000)), e = random_below(power_of_two(2800));
  for (const mpz_class& n : {odd, mpz_class(odd << 5)}) {
    ASSERT_TRUE(detail::is_too_long_for_one_call(n.get_mpz_t(), 2790));
    EXPECT_EQ(powm(x, e, n), power_mod(x, e, n));
  }
}

TEST(Powm, HasABatchForPublicValues) {
  for (const int bits : {1, 64, 700, 2100}) {
    for (const mpz_class& n :
         Polynomial{power_of_two(bits) - 1, -power_of_two(bits) - 1, power_of_two(bits)}) {
      Polynomial many = {0, 1, 2, 65537};
      while (many.size() < 19) many.push_back(random_below(power_of_two(300)));
      const Polynomial of_bases = powm_batch_vartime(many, {&many.back(), 1}, {&n, 1}, 2);
      const mpz_class base = n - 1;
      many[5] = -many[5];
      const Polynomial of_exponents = powm_batch_vartime({&base, 1}, many, {&n, 1}, 2);
      for (std::size_t i = 0; i < many.size(); ++i) {
        EXPECT_EQ(of_bases.at(i), power_mod(abs(many[i]), many.back(), n));
        EXPECT_EQ(of_exponents.at(i), power_mod(base, many[i], n));
      }
    }
  }
  EXPECT_THAT(error_of([] {
                powm_batch_vartime(Polynomial{3}, Polynomial{1, 1, -1, -1, 1}, Polynomial{9}, 2);
              }),
              HasSubstr("at index 2"));
}

TEST(Powm, LetsItsResultBeAnyArgumentInC) {
  const mpz_class n = power_of_two(2500) + 14;
  for (const auto power : {pmns_powm, pmns_powm_sec}) {
    for (const mpz_class& e : Polynomial{5, power_of_two(600) - 9, -power_of_two(600)}) {
      for (std::size_t result = 0; result < 3; ++result) {
        Polynomial x{n / 2 - 2, e, n};
        ASSERT_EQ(
            power(x[result].get_mpz_t(), x[0].get_mpz_t(), x[1].get_mpz_t(), x[2].get_mpz_t()),
            PMNS_OK);
        EXPECT_EQ(x[result], power_mod(n / 2 - 2, e, n));
      }
    }
    mpz_class r = 7;
    const mpz_class zero;
    EXPECT_EQ(power(r.get_mpz_t(), r.get_mpz_t(), r.get_mpz_t(), zero.get_mpz_t()),
              PMNS_ERROR_INPUT);
    EXPECT_THAT(pmns_last_error(), HasSubstr("modulus is zero"));
    EXPECT_EQ(power(r.get_mpz_t(), nullptr, r.get_mpz_t(), r.get_mpz_t()), PMNS_ERROR_NULL);
    EXPECT_EQ(r, 7);
  }
}

TEST(RsaKey, IsMadeFromItsPrimes) {
  const mpz_class p = random_prime(1024, 1);
  const mpz_class q = random_prime(1000, 2);
  const mpz_class d = power_mod(65537, -1, (p - 1) * (q - 1));
  for (const int threads : {1, 2}) {
    const RsaKey key(p, q, d, threads);
    Polynomial inputs{0, 1, p, q, p * q - 1};
    while (inputs.size() < 13) inputs.push_back(random_below(p * q));
    const Polynomial results = key.private_operation_batch(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_EQ(power_mod(results[i], 65537, p * q), inputs[i]);
      EXPECT_EQ(key.private_operation(inputs[i]), results[i]);
    }
  }
  EXPECT_THAT(error_of([&] { RsaKey(p, p, d); }), HasSubstr("must differ"));
  EXPECT_THAT(error_of([&] { RsaKey(p, q * 3, d); }),
              HasSubstr("q of an RSA key must be an odd prime"));
  EXPECT_THAT(error_of([&] { RsaKey(2, q, d); }),
              HasSubstr("p of an RSA key must be an odd prime"));
  EXPECT_THAT(error_of([&] { RsaKey(p, q, 2 * d); }), HasSubstr("private exponent"));
}

}  // namespace
}  // namespace pmns::test
