#include <gmock/gmock.h>
#include <gmpxx.h>
#include <pmns/pmns.h>

#include <pmns/pmns.hpp>
#include <random>
#include <stdexcept>

#include "status.hpp"

namespace {

using testing::HasSubstr;

void expect_refusal(pmns_status status, const char* cause) {
  EXPECT_NE(status, PMNS_OK) << cause;
  EXPECT_THAT(pmns_last_error(), HasSubstr(cause));
}

/// The polynomial that read(destinations, count) writes.
template <class Read>
pmns::Polynomial polynomial(std::size_t count, Read read) {
  pmns::Polynomial x(count);
  std::vector<mpz_ptr> places;
  places.reserve(count);
  for (mpz_class& coefficient : x) places.push_back(coefficient.get_mpz_t());
  ok(read(places.data(), count));
  return x;
}

/// A system read through C, beside the same read through C++.
class CValues : public testing::TestWithParam<std::string> {
 protected:
  CValues() {
    ok(pmns_params_load(&params, file.c_str()));
    const pmns_field_options options = {2, nullptr, "portable"};
    ok(pmns_field_new(&field, params, &options));
    for (pmns_element** element : {&r, &a}) ok(pmns_element_new(element, field));
  }

  ~CValues() override {
    pmns_params_free(params);
    pmns_field_free(field);
    for (pmns_element* element : {r, a}) pmns_element_free(element);
  }

  [[nodiscard]] mpz_class value(const pmns_element* element) const {
    mpz_class x;
    ok(pmns_to_mpz(field, x.get_mpz_t(), element));
    return x;
  }

  [[nodiscard]] pmns::Polynomial coefficients(const pmns_element* element) const {
    return polynomial(n, [&](auto x, auto k) { return pmns_coefficients(field, x, k, element); });
  }

  const std::string file = PMNS_TEST_DATA "/" + GetParam() + ".json";
  const pmns::Parameters expected = pmns::Parameters::load(file);
  const pmns::System& system = expected.system();
  const std::size_t n = system.external.size() - 1;
  pmns_params* params = nullptr;
  pmns_field* field = nullptr;
  pmns_element* r = nullptr;
  pmns_element* a = nullptr;
};

INSTANTIATE_TEST_SUITE_P(, CValues, testing::Values("red64", "spectral", "residue"));

TEST_P(CValues, OffersAWholeField) {
  const mpz_class& p = system.modulus;
  int answer = -2;
  ok(pmns_is_zero(field, &answer, a));
  EXPECT_EQ(answer, 1);
  ok(pmns_random(field, a));
  const mpz_class x = value(a);
  ok(pmns_mul_int(field, r, a, -3));
  EXPECT_EQ(value(r), (3 * (p - x)) % p);
  pmns_element* const both[] = {a, r};
  ok(pmns_dot(field, r, both, both, 2));
  EXPECT_EQ(value(r), 10 * x * x % p);
  for (const auto jacobi : {pmns_jacobi, pmns_jacobi_vartime}) {
    ok(jacobi(field, &answer, r));
    EXPECT_EQ(answer, mpz_ui_kronecker(10, p.get_mpz_t()));
  }
  ok(pmns_swap(field, 2, a, r));
  EXPECT_EQ(value(r), x);
  ok(pmns_select(field, a, 0, a, r));
  ok(pmns_sqr(field, a, a));
  ok(pmns_sqrt(field, &answer, r, a));
  EXPECT_EQ(answer, 1);
  EXPECT_EQ(value(r), std::min<mpz_class>(x, p - x));
  ok(pmns_dot(field, r, nullptr, nullptr, 0));
  expect_refusal(pmns_dot(field, r, both, nullptr, 2), "NULL");
  expect_refusal(pmns_sqrt(field, nullptr, r, a), "NULL");
  EXPECT_EQ(value(r), 0);

  pmns_fixed_base* fixed = nullptr;
  ok(pmns_fixed_base_new(&fixed, field, a, 8, 0));
  mpz_class two = 2, prime = 100;
  const mpz_srcptr exponents[] = {two.get_mpz_t()};
  ok(pmns_fixed_base_pow_batch(fixed, &r, exponents, 1));
  pmns_fixed_base_free(fixed);
  EXPECT_EQ(value(r), pmns::powm(x, 4, p));
  ok(pmns_prev_prime(prime.get_mpz_t(), prime.get_mpz_t(), 1));
  EXPECT_EQ(prime, 97);
}

TEST_P(CValues, WritesText) {
  char* text = nullptr;
  ok(pmns_params_to_json(&text, params));
  EXPECT_EQ(text, expected.to_json());
  pmns_string_free(text);
  ok(pmns_params_describe(&text, params));
  EXPECT_EQ(text, expected.describe());
  pmns_string_free(text);
  expect_refusal(pmns_params_to_json(&text, nullptr), "NULL");
  EXPECT_EQ(text, nullptr);
}

TEST_P(CValues, ReadsTheSystem) {
  pmns_params_info info;
  ok(pmns_params_get_info(params, &info));
  EXPECT_EQ(info.method, GetParam());
  EXPECT_EQ((std::vector{info.composite, info.automatic, info.n, info.delta, info.phi_bits,
                         info.basis_rows, info.digits, info.digit_bits, info.phi_digits}),
            (std::vector{0, int{system.automatic}, expected.n(), system.delta,
                         GetParam() == "residue" ? 0 : expected.phi_bits(),
                         static_cast<int>(system.basis.size()), system.shape.digits,
                         system.shape.digit_bits, system.shape.phi_digits}));
  pmns::Polynomial values(4);
  ok(pmns_params_modulus(params, values[0].get_mpz_t()));
  ok(pmns_params_gamma(params, values[1].get_mpz_t()));
  ok(pmns_params_rho(params, values[2].get_mpz_t()));
  ok(pmns_params_phi(params, values[3].get_mpz_t()));
  EXPECT_EQ(values, (pmns::Polynomial{system.modulus, system.gamma, system.rho, expected.phi()}));

  std::size_t primes = 99;
  ok(pmns_params_base(params, nullptr, &primes, 1));
  EXPECT_EQ(polynomial(primes, [&](auto x, auto k) { return pmns_params_base(params, x, &k, 1); }),
            system.bases[1]);
  expect_refusal(pmns_params_base(params, nullptr, &primes, 2), "0 or 1");

  EXPECT_EQ(polynomial(n + 1, [&](auto x, auto k) { return pmns_params_external(params, x, k); }),
            system.external);
  expect_refusal(pmns_params_external(params, nullptr, n), "coefficients");
  expect_refusal(pmns_params_basis_row(params, nullptr, n, system.basis.size()), "rows");
  if (system.basis.empty()) {
    EXPECT_EQ(polynomial(n, [&](auto x, auto k) { return pmns_params_m(params, x, k); }), system.m);
  } else {
    EXPECT_EQ(polynomial(n, [&](auto x, auto k) { return pmns_params_basis_row(params, x, k, 1); }),
              system.basis[1]);
    expect_refusal(pmns_params_m(params, nullptr, n), "no M");
  }

  pmns_field_info in_use;
  ok(pmns_field_get_info(field, &in_use));
  EXPECT_EQ(in_use.method, GetParam());
  EXPECT_STREQ(in_use.isa, "portable");
  EXPECT_EQ(in_use.threads, 2);
}

TEST_P(CValues, SetsAndCopiesElements) {
  ok(pmns_one(field, a));
  ok(pmns_copy(field, r, a));
  ok(pmns_copy(field, r, r));
  ok(pmns_zero(field, a));
  EXPECT_EQ(value(r), 1);
  EXPECT_EQ(value(a), 0);
  EXPECT_EQ(pmns_element_magnitude(r), 1);

  pmns_field* other = nullptr;
  pmns_element* stranger = nullptr;
  ok(pmns_field_new(&other, params, nullptr));
  ok(pmns_element_new(&stranger, other));
  expect_refusal(pmns_copy(field, r, stranger), "another field");
  expect_refusal(pmns_one(field, stranger), "another field");
  EXPECT_EQ(value(r), 1);
  pmns_element_free(stranger);
  pmns_field_free(other);
}

TEST_P(CValues, ShowsRepresentatives) {
  std::mt19937_64 engine(1);
  const auto next = [](void* context) -> uint64_t {
    return (*static_cast<std::mt19937_64*>(context))();
  };
  const mpz_class x = 12345;
  ok(pmns_from_mpz(field, a, x.get_mpz_t()));
  std::vector<mpz_srcptr> places;
  const pmns::Polynomial stored = coefficients(a);
  places.reserve(n);
  for (const mpz_class& coefficient : stored) places.push_back(coefficient.get_mpz_t());
  ok(pmns_from_coefficients(field, r, places.data(), n));
  EXPECT_EQ(value(r), x);

  ok(pmns_from_mpz_random(field, r, x.get_mpz_t(), next, &engine));
  EXPECT_EQ(value(r), x);
  EXPECT_NE(coefficients(r), stored);
  expect_refusal(pmns_from_mpz_random(field, r, x.get_mpz_t(), nullptr, nullptr), "NULL");
}

TEST(CRsa, GivesItsModulus) {
  pmns_rsa_key* key = nullptr;
  mpz_class x = 413;
  ok(pmns_rsa_key_from_primes(&key, mpz_class(61).get_mpz_t(), mpz_class(53).get_mpz_t(),
                              x.get_mpz_t(), 1));
  ok(pmns_rsa_modulus(key, x.get_mpz_t()));
  EXPECT_EQ(x, 3233);
  pmns_rsa_key_free(key);
}

}  // namespace
