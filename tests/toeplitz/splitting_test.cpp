#include "gen/externals.hpp"
#include "gen/short_zeros.hpp"
#include "math/lattice.hpp"
#include "tests/stretched.hpp"
#include "tests/support.hpp"
#include "toeplitz/plan.hpp"

namespace pmns::test {
namespace {

class EachWordMethod : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Words, EachWordMethod, testing::ValuesIn(kWordMethods), kMethodName);

class SplitPlans : public EachIsa {};
PMNS_FOR_EACH_ISA(Words, SplitPlans);

TEST_P(SplitPlans, AllGiveTheSameCoefficients) {
  const auto plans = detail::possible_splits(107);
  EXPECT_THAT(plans, testing::IsSupersetOf({"", "2", "3", "23", "32", "222", "323", "333"}));
  for (const Method method : kWordMethods) {
    SCOPED_TRACE(to_string(method));
    const Parameters parameters =
        stretched(generate(named_prime("p256"), {.method = method, .n = 107}));
    const auto expected = check_field(Field(parameters, {.isa = Isa::portable}), parameters, 3);
    for (const std::string& splits : plans) {
      const Field field = detail::tuned_field(parameters, {.isa = GetParam()}, {.splits = splits});
      EXPECT_EQ(detail::backend_of(field).traits().splits, splits);
      EXPECT_TRUE(check_field(field, parameters, 3) == expected) << splits;
    }
    EXPECT_THAT(error_of([&] { detail::tuned_field(parameters, {}, {.splits = "5"}); }),
                HasSubstr("do not suit"));
  }
}

TEST_P(EachWordMethod, IsExactAtTheEdgeOfItsBounds) {
  for (const int n : {2, 3, 7, 8, 9, 16, 17, 24, 25, 33, 40, 41}) {
    check_everywhere(stretched(generate(random_prime(100), {.method = GetParam(), .n = n})), 3);
  }
}

TEST_P(EachWordMethod, TakesALargeLambda) {
  const mpz_class p = named_prime("p521");
  for (const char* external : {"X^23 - 30001", "X^19 + 999"}) {
    check_everywhere(stretched(generate(p, {.method = GetParam(), .external = external})), 3);
  }
}

TEST(Words, TakeEveryFamilyOfE) {
  std::vector<Polynomial> families = detail::sparse_families(9);
  std::ranges::copy(detail::sparse_families(10), std::back_inserter(families));
  families.push_back(detail::parse_polynomial("X^10 - X^9 + 3X^4 - X + 2"));
  for (const Polynomial& external : families) {
    mpz_class p;
    for (unsigned seed = 1; seed < 200; ++seed) {
      p = random_prime(50, seed);
      if (error_of([&] { generate(p, {.external = detail::to_string(external)}); }) == "no error")
        break;
    }
    for (const Method method : {Method::red64, Method::red128}) {
      const Parameters parameters =
          generate(p, {.method = method, .external = detail::to_string(external)});
      EXPECT_EQ(parameters.system().external, external);
      check_everywhere(stretched(parameters), 3);
    }
  }
}

TEST(Words, FindAnInvertibleMWhenNoRowIsOne) {
  const mpz_class p = named_prime("modp1024");
  for (const char* external : {"X^21 - 3", "X^21 + 5", "X^31 - 7", "X^21 - 2"}) {
    System system = generate(p, {.method = Method::red64, .external = external}).system();
    system.method = Method::toeplitz;
    system.m = detail::odd_combination(std::exchange(system.basis, {}));
    system.rho = system.delta = 0;
    check_everywhere(Parameters(system), 3);
  }
  // Modulo 2, each of these rows shares a factor with X^3 - 1.
  const detail::Matrix rows = {{1, 1, 0}, {0, 1, 1}, {1, 1, 1}};
  const Polynomial external = {-3, 0, 0, 1};
  EXPECT_TRUE(
      detail::has_odd_determinant(detail::rotations(detail::find_m(rows, external), external)));
}

TEST(Words, GiveSixThreadsTheSixSubProductsOfThePaper) {
  const detail::Geometry geometry = detail::choose_geometry(189, 6, {9, 0.5, 1});
  EXPECT_TRUE(geometry.six_way);
  EXPECT_EQ(detail::padded_size(geometry), 192);
}

}  // namespace
}  // namespace pmns::test
