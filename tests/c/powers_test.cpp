#include <gmock/gmock.h>
#include <gmpxx.h>
#include <pmns/pmns.h>

#include <array>

namespace {

using testing::HasSubstr;

template <std::size_t N>
struct Integers {
  explicit Integers(std::array<mpz_class, N> given) : values(std::move(given)) {
    for (std::size_t i = 0; i < N; ++i) in[i] = out[i] = values[i].get_mpz_t();
  }
  std::array<mpz_class, N> values;
  std::array<mpz_srcptr, N> in{};
  std::array<mpz_ptr, N> out{};
};

// GMP's own callers pass such destinations, which must never be freed.
TEST(CPowm, WritesIntoLimbsOnTheStack) {
  for (const std::size_t twos : {0U, 5U}) {
    const mpz_class n = ((mpz_class(1) << 4000) - 1) << twos;
    const mpz_class e = n / 7;
    mpz_class expected;
    mpz_powm(expected.get_mpz_t(), e.get_mpz_t(), e.get_mpz_t(), n.get_mpz_t());
    for (const auto power : {pmns_powm, pmns_powm_sec}) {
      std::array<mp_limb_t, 64> limbs{};
      mpz_t r = {{._mp_alloc = 64, ._mp_size = 0, ._mp_d = limbs.data()}};
      ASSERT_EQ(power(r, e.get_mpz_t(), e.get_mpz_t(), n.get_mpz_t()), PMNS_OK);
      EXPECT_EQ(r->_mp_d, limbs.data());
      EXPECT_EQ(mpz_class(r), expected);
    }
  }
}

/// Arithmetic modulo 1009, on the elements 10 and 3.
class CPowers : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(pmns_field_from_modulus(&field, mpz_class(1009).get_mpz_t(), nullptr, nullptr),
              PMNS_OK);
    for (pmns_element** element : {&r, &a[0], &a[1]})
      ASSERT_EQ(pmns_element_new(element, field), PMNS_OK);
    set(a[0], 10);
    set(a[1], 3);
  }

  ~CPowers() override {
    pmns_field_free(field);
    for (pmns_element* element : {r, a[0], a[1]}) pmns_element_free(element);
  }

  void set(pmns_element* element, long x) const {
    EXPECT_EQ(pmns_from_mpz(field, element, mpz_class(x).get_mpz_t()), PMNS_OK);
  }

  long value(const pmns_element* element, pmns_status status = PMNS_OK) const {
    EXPECT_EQ(status, PMNS_OK) << pmns_last_error();
    mpz_class x;
    EXPECT_EQ(pmns_to_mpz(field, x.get_mpz_t(), element), PMNS_OK);
    return x.get_si();
  }

  pmns_field* field = nullptr;
  pmns_element* r = nullptr;
  std::array<pmns_element*, 2> a{};
};

TEST_F(CPowers, SquaresMultipliesAndInverts) {
  EXPECT_EQ(value(r, pmns_sqr_repeated(field, r, a[1], 2)), 81);
  const Integers<2> exponents({2, 2});
  EXPECT_EQ(value(r, pmns_multi_pow_vartime(field, r, a.data(), exponents.in.data(), 2)), 900);
  EXPECT_EQ(value(r, pmns_multi_pow_vartime(field, r, nullptr, nullptr, 0)), 1);
  EXPECT_EQ(pmns_multi_pow_vartime(field, r, a.data(), nullptr, 2), PMNS_ERROR_NULL);
  EXPECT_EQ(value(a[0], pmns_inverse_batch(field, a.data(), a.data(), 2)), 101);
  EXPECT_EQ(value(a[1]), 673);
  set(a[1], 0);
  EXPECT_EQ(pmns_inverse_batch(field, a.data(), a.data(), 2), PMNS_ERROR_INPUT);
  EXPECT_THAT(pmns_last_error(), HasSubstr("index 1"));
  EXPECT_EQ(value(a[0]), 101);
}

TEST_F(CPowers, RaisesAFixedBase) {
  pmns_fixed_base* fixed = nullptr;
  EXPECT_EQ(pmns_fixed_base_new(&fixed, field, a[1], -1, 0), PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_fixed_base_table_bytes(fixed), 0U);
  ASSERT_EQ(pmns_fixed_base_new(&fixed, field, a[1], 16, 0), PMNS_OK);
  EXPECT_GT(pmns_fixed_base_table_bytes(fixed), 0U);
  EXPECT_EQ(value(r, pmns_fixed_base_pow(fixed, r, mpz_class(5).get_mpz_t())), 243);
  EXPECT_EQ(value(r, pmns_fixed_base_pow_vartime(fixed, r, mpz_class(-1).get_mpz_t())), 673);
  const uint8_t six = 6;
  EXPECT_EQ(value(r, pmns_fixed_base_pow_bytes(fixed, r, &six, 1)), 729);
  pmns_fixed_base_free(fixed);
}

TEST(CBatches, RaiseIntegersInPlace) {
  Integers<2> x({2, 3});
  const Integers<1> five({5});
  Integers<2> moduli({100, 0});
  const auto run = [&] {
    return pmns_powm_batch(x.out.data(), x.in.data(), 2, five.in.data(), 1, moduli.in.data(), 2, 2);
  };
  EXPECT_EQ(run(), PMNS_ERROR_INPUT);
  EXPECT_THAT(pmns_last_error(), HasSubstr("index 1"));
  moduli.values[1] = 200;
  x.out[1] = nullptr;
  EXPECT_EQ(run(), PMNS_ERROR_NULL);
  x.out[1] = x.values[1].get_mpz_t();
  EXPECT_EQ(run(), PMNS_OK);
  EXPECT_THAT(x.values, testing::ElementsAre(32, 43));
  EXPECT_EQ(pmns_powm_batch_vartime(x.out.data(), x.in.data(), 2, five.in.data(), 1,
                                    moduli.in.data(), 2, 2),
            PMNS_OK);
  EXPECT_THAT(x.values, testing::ElementsAre(32, 43 * 43 * 43 * 43 * 43 % 200));
}

TEST(CBatches, Decrypt) {
  const Integers<3> secrets({61, 53, 2753});
  pmns_rsa_key* key = nullptr;
  ASSERT_EQ(pmns_rsa_key_from_primes(&key, secrets.in[0], secrets.in[1], secrets.in[2], 2),
            PMNS_OK);
  const Integers<2> x({2790, 1});
  EXPECT_EQ(pmns_rsa_private_batch(key, x.out.data(), x.in.data(), 2), PMNS_OK);
  EXPECT_THAT(x.values, testing::ElementsAre(65, 1));
  std::array<uint8_t, 4> blocks = {0, 1, 0x0A, 0xE6};
  EXPECT_EQ(pmns_rsa_private_batch_bytes(key, blocks.data(), blocks.data(), 4), PMNS_OK);
  EXPECT_THAT(blocks, testing::ElementsAre(0, 1, 0, 65));
  pmns_rsa_key_free(key);
}

TEST(CPrimes, TestAndSearch) {
  mpz_class n = 2047;
  int prime = -1;
  EXPECT_EQ(pmns_is_probable_prime(&prime, n.get_mpz_t()), PMNS_OK);
  EXPECT_EQ(prime, 0);
  EXPECT_EQ(pmns_next_prime(n.get_mpz_t(), n.get_mpz_t(), 0), PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_next_prime(n.get_mpz_t(), n.get_mpz_t(), 2), PMNS_OK);
  EXPECT_EQ(n, 2053);
  EXPECT_EQ(pmns_is_stronger_probable_prime(&prime, n.get_mpz_t(), 3), PMNS_OK);
  EXPECT_EQ(prime, 1);
}

}  // namespace
