#include <gmock/gmock.h>
#include <gmpxx.h>
#include <pmns/pmns.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "status.hpp"

namespace {

using testing::HasSubstr;

void expect_failure(pmns_status status, pmns_status expected, const char* cause) {
  EXPECT_EQ(status, expected) << cause;
  EXPECT_THAT(pmns_last_error(), HasSubstr(cause));
}

/// Arithmetic modulo 1009, with a = 10 and b = -3.
class CApi : public testing::Test {
 protected:
  CApi() {
    ok(pmns_generate(&params, mpz_class(1009).get_mpz_t(), nullptr));
    const pmns_field_options options = {2, "openmp", "avx2"};
    ok(pmns_field_new(&field, params, &options));
    for (pmns_element** element : {&r, &a, &b}) ok(pmns_element_new(element, field));
    ok(pmns_from_mpz(field, a, mpz_class(10).get_mpz_t()));
    ok(pmns_from_mpz(field, b, mpz_class(-3).get_mpz_t()));
  }

  ~CApi() override {
    pmns_params_free(params);
    pmns_field_free(field);
    for (pmns_element* element : {r, a, b}) pmns_element_free(element);
  }

  [[nodiscard]] long value(const pmns_element* element) const {
    mpz_class x;
    ok(pmns_to_mpz(field, x.get_mpz_t(), element));
    return x.get_si();
  }

  [[nodiscard]] long result(pmns_status status) const {
    ok(status);
    return value(r);
  }

  pmns_params* params = nullptr;
  pmns_field* field = nullptr;
  pmns_element* r = nullptr;
  pmns_element* a = nullptr;
  pmns_element* b = nullptr;
};

TEST_F(CApi, Computes) {
  const std::array<uint8_t, 3> three = {0, 0, 3};
  const std::array<long, 11> results = {
      value(r),
      result(pmns_mul(field, r, a, b)),
      result(pmns_add(field, r, a, b)),
      result(pmns_sub(field, r, r, b)),
      result(pmns_sqr(field, r, b)),
      result(pmns_neg(field, r, b)),
      result(pmns_reduce(field, r, b)),
      result(pmns_inverse(field, r, a)),
      result(pmns_pow(field, r, a, mpz_class(4).get_mpz_t())),
      result(pmns_pow_vartime(field, r, a, mpz_class(-2).get_mpz_t())),
      result(pmns_pow_bytes(field, r, a, three.data(), three.size())),
  };
  EXPECT_EQ(results, (std::array<long, 11>{0, 979, 7, 10, 9, 3, 1006, 101, 919, 111, 1000}));

  int same = 0;
  ok(pmns_equal(field, &same, a, a));
  EXPECT_EQ(same, 1);
  ok(pmns_equal(field, &same, a, b));
  EXPECT_EQ(same, 0);
}

TEST_F(CApi, ConvertsBytes) {
  std::array<uint8_t, 2> bytes{};
  ASSERT_EQ(pmns_field_byte_length(field), bytes.size());
  ok(pmns_to_bytes(field, bytes.data(), bytes.size(), b));
  EXPECT_EQ(bytes, (std::array<uint8_t, 2>{0x03, 0xEE}));
  EXPECT_EQ(result(pmns_from_bytes(field, r, bytes.data(), bytes.size())), 1006);
  expect_failure(pmns_from_bytes(field, r, bytes.data(), 1), PMNS_ERROR_INPUT, "bytes");
}

TEST_F(CApi, RunsBatchesInPlace) {
  const std::array<pmns_element*, 2> both = {a, b};
  const std::array<pmns_element*, 2> swapped = {b, a};
  ok(pmns_mul_batch(field, both.data(), both.data(), swapped.data(), 2));
  const mpz_class zero = 0;
  const mpz_class two = 2;
  const std::array<mpz_srcptr, 2> exponents = {zero.get_mpz_t(), two.get_mpz_t()};
  ok(pmns_pow_batch(field, both.data(), both.data(), exponents.data(), 2));
  EXPECT_EQ(value(a), 1);
  EXPECT_EQ(value(b), 900);
  EXPECT_EQ(pmns_mul_batch(field, nullptr, nullptr, nullptr, 0), PMNS_OK);
}

TEST_F(CApi, SavesAndLoadsParameters) {
  const std::string file = testing::TempDir() + "pmns-c-api-" + std::to_string(getpid());
  ok(pmns_params_save(params, file.c_str()));
  pmns_params* loaded = nullptr;
  ok(pmns_params_load(&loaded, file.c_str()));
  std::remove(file.c_str());

  pmns_field* other = nullptr;
  ok(pmns_field_new(&other, loaded, nullptr));
  pmns_params_free(loaded);
  mpz_class modulus;
  ok(pmns_field_modulus(other, modulus.get_mpz_t()));
  EXPECT_EQ(modulus, 1009);
  expect_failure(pmns_mul(other, r, a, b), PMNS_ERROR_INPUT, "field");
  pmns_field_free(other);

  expect_failure(pmns_params_load(&loaded, file.c_str()), PMNS_ERROR_INPUT, file.c_str());
  EXPECT_EQ(loaded, nullptr);
}

TEST_F(CApi, TurnsFailuresIntoStatuses) {
  pmns_params* none = nullptr;
  pmns_field* no_field = nullptr;
  mpz_class x;
  const pmns_field_options options = {-1, nullptr, nullptr};
  expect_failure(pmns_inverse(field, a, r), PMNS_ERROR_INPUT, "inverse");
  expect_failure(pmns_field_new(&no_field, params, &options), PMNS_ERROR_INPUT, "thread");
  expect_failure(pmns_named_prime(x.get_mpz_t(), "p265"), PMNS_ERROR_INPUT, "p256");
  expect_failure(pmns_params_from_json(&none, "{"), PMNS_ERROR_INPUT, "JSON");
  expect_failure(pmns_mul(field, r, a, nullptr), PMNS_ERROR_NULL, "NULL");
  expect_failure(pmns_generate(nullptr, x.get_mpz_t(), nullptr), PMNS_ERROR_NULL, "NULL");
  EXPECT_EQ(value(a), 10);
  std::thread([] { EXPECT_STREQ(pmns_last_error(), ""); }).join();
}

TEST(CApiGenerate, TakesFactorsAndCanBeCancelled) {
  const mpz_class p = 101;
  const mpz_class q = 103;
  const mpz_class n = p * q;
  const std::array<mpz_srcptr, 2> factors = {p.get_mpz_t(), q.get_mpz_t()};
  pmns_params* params = nullptr;
  pmns_generate_options options{};
  expect_failure(pmns_generate(&params, n.get_mpz_t(), &options), PMNS_ERROR_INPUT, "factors");

  options.method = "toeplitz";
  options.factors = factors.data();
  options.factor_count = factors.size();
  ok(pmns_generate(&params, n.get_mpz_t(), &options));
  pmns_params_free(params);

  options.progress = [](void*, const char*, double) { return PMNS_ERROR_CANCELLED; };
  expect_failure(pmns_generate(&params, n.get_mpz_t(), &options), PMNS_ERROR_CANCELLED, "callback");
  options.progress = [](void*, const char*, double) { return pmns_fail(PMNS_ERROR_OTHER, "late"); };
  expect_failure(pmns_generate(&params, n.get_mpz_t(), &options), PMNS_ERROR_OTHER, "late");
}

TEST(CApiRsa, Decrypts) {
  pmns_params* p = nullptr;
  pmns_params* q = nullptr;
  pmns_rsa_key* key = nullptr;
  ok(pmns_generate(&p, mpz_class(61).get_mpz_t(), nullptr));
  ok(pmns_generate(&q, mpz_class(53).get_mpz_t(), nullptr));
  ok(pmns_rsa_key_new(&key, p, q, mpz_class(2753).get_mpz_t(), 2));
  pmns_params_free(p);
  pmns_params_free(q);

  mpz_class x = 2790;
  ok(pmns_rsa_private(key, x.get_mpz_t(), x.get_mpz_t()));
  EXPECT_EQ(x, 65);
  std::array<uint8_t, 2> block = {0x0A, 0xE6};
  ok(pmns_rsa_private_bytes(key, block.data(), block.data(), pmns_rsa_byte_length(key)));
  EXPECT_EQ(block, (std::array<uint8_t, 2>{0, 65}));
  pmns_rsa_key_free(key);
}

}  // namespace
