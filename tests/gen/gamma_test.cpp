#include <pmns/pmns.h>

#include "math/polynomial.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

TEST(GivenGamma, IsTheRootOfEveryMethod) {
  const mpz_class p = named_prime("modp1024");
  for (const Method method : kMethods) {
    const System found = generate(p, {.method = method}).system();
    const Parameters again = generate(p, {.method = method,
                                          .external = detail::to_string(found.external),
                                          .seed = 5,
                                          .gamma = found.gamma});
    EXPECT_EQ(again.system().gamma, found.gamma);
    check_everywhere(again, 1);
  }
}

TEST(GivenGamma, ImpliesABinomial) {
  const mpz_class p = detail::power_of_two(255) - 19;
  const mpz_class gamma = detail::power_of_two(51);
  const Parameters parameters = generate(p, {.gamma = gamma});
  EXPECT_EQ(detail::to_string(parameters.system().external), "X^5 - 19");
  check_everywhere(parameters);
  EXPECT_EQ(detail::to_string(generate(p, {.gamma = p - gamma}).system().external), "X^5 + 19");
  EXPECT_EQ(generate(p, {.n = 15, .gamma = mpz_class(1 << 17)}).n(), 15);
}

TEST(GivenGamma, IsRefusedWithTheCause) {
  const mpz_class p = detail::power_of_two(255) - 19;
  const mpz_class gamma = detail::power_of_two(51);
  const auto refusal = [&](const GenerateOptions& options) {
    return error_of([&] { generate(p, options); });
  };
  EXPECT_THAT(refusal({.gamma = mpz_class(0)}), HasSubstr("from 1 to p - 1"));
  EXPECT_THAT(refusal({.gamma = p}), HasSubstr("from 1 to p - 1"));
  EXPECT_THAT(refusal({.external = "X^5 - 2", .gamma = gamma}), HasSubstr("not a root of E"));
  EXPECT_THAT(refusal({.n = 6, .gamma = gamma}), HasSubstr("give E too"));
  EXPECT_THAT(refusal({.gamma = mpz_class(p / 3 + 123456789)}), HasSubstr("give E too"));
  EXPECT_THAT(refusal({.least_n = true, .gamma = gamma}), HasSubstr("least n"));
  EXPECT_THAT(refusal({.external = "X^6 - 1", .gamma = mpz_class(1)}),
              HasSubstr("root of the factor X - 1"));
}

TEST(GivenGamma, HasACForm) {
  const mpz_class p = detail::power_of_two(255) - 19;
  const mpz_class gamma = detail::power_of_two(51);
  pmns_params* params = nullptr;
  EXPECT_EQ(pmns_generate_with_gamma(&params, p.get_mpz_t(), nullptr, nullptr), PMNS_ERROR_NULL);
  EXPECT_EQ(pmns_generate_with_gamma(&params, p.get_mpz_t(), p.get_mpz_t(), nullptr),
            PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_generate_with_gamma(&params, p.get_mpz_t(), gamma.get_mpz_t(), nullptr), PMNS_OK);
  pmns_params_free(params);
}

}  // namespace
}  // namespace pmns::test
