#include "red64/small.hpp"

#include "parameters/registry.hpp"
#include "pmns/bounds.hpp"
#include "red64/scalar_system.hpp"
#include "tests/stretched.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

detail::Zeros zeros_of(const Parameters& parameters) {
  return detail::pmns_method(parameters.method()).zeros;
}

detail::Matrix rows_of(const Parameters& parameters) {
  return detail::zeros_of(parameters.system(), zeros_of(parameters));
}

bool takes_halves(const Parameters& parameters) {
  return detail::make_halves_system(parameters.system(), rows_of(parameters)) != nullptr;
}

bool takes_nearest(const Parameters& parameters) {
  const detail::Layout layout{parameters.n(), 16, 1, 64};
  return detail::make_nearest_reducer(parameters.system(), zeros_of(parameters), layout, {}).run !=
         nullptr;
}

// Extreme, or at their bound in one coefficient, or on the edge of a half, or random.
Polynomial awkward_operand(const Parameters& parameters) {
  const mpz_class alpha = detail::operand_bound(parameters.system().rho, parameters.delta());
  const bool extreme = random_below(2) == 0;
  Polynomial x;
  for (int j = 0; j < parameters.n(); ++j) {
    mpz_class size = extreme ? alpha - random_below(2) : random_below(alpha + 1);
    if (random_below(2) == 0 && (size >> 31) != 0)
      size = ((size >> 30) << 30) - (1 << 29) - random_below(2);
    x.push_back(random_below(2) == 0 ? size : -size);
  }
  return x;
}

// Naming a split plan selects the kernels for any n, which share no code with the small ones.
void check_against_any_n(const Parameters& parameters) {
  SCOPED_TRACE(parameters.describe());
  const Field general = detail::tuned_field(parameters, {}, {.splits = ""});
  std::vector<Field> fields;
  for (const Isa isa : isas()) fields.emplace_back(parameters, FieldOptions{.isa = isa});
  const auto expected = check_field(general, parameters, 3);
  for (const Field& field : fields) EXPECT_TRUE(check_field(field, parameters, 3) == expected);

  for (int round = 0; round < 30; ++round) {
    const Polynomial x = awkward_operand(parameters);
    const Polynomial y = awkward_operand(parameters);
    const auto results = [&](const Field& field) {
      Element a = field.from_coefficients(x);
      Element b = field.from_coefficients(y);
      Element difference;
      field.sub(difference, a, b);
      field.mul(b, a, b);
      field.sqr(a, a);
      return std::vector{field.coefficients(difference), field.coefficients(b),
                         field.coefficients(a)};
    };
    const auto wanted = results(general);
    ASSERT_EQ(value_of(wanted[0], parameters),
              modulo(value_of(x, parameters) - value_of(y, parameters), parameters.modulus()));
    ASSERT_EQ(value_of(wanted[1], parameters),
              modulo(value_of(x, parameters) * value_of(y, parameters), parameters.modulus()));
    ASSERT_LE(detail::max_norm(wanted[0]),
              detail::operand_bound(parameters.system().rho, parameters.delta()));
    for (const Field& field : fields) ASSERT_EQ(results(field), wanted) << to_string(field.isa());
  }
}

TEST(SmallKernels, AgreeWithThoseForAnyNAtEveryDegree) {
  for (int n = 2; n <= 14; ++n) {
    for (const Method method : {Method::red64, Method::toeplitz}) {
      const Parameters parameters = generate(random_prime(50 * n), {.method = method, .n = n});
      check_against_any_n(parameters);
      check_against_any_n(stretched(parameters));
    }
  }
}

TEST(SmallKernels, AreExactWhereHalvesOnlyJustFit) {
  for (int n = detail::kMinHalvesDegree; n <= detail::kMaxHalvesDegree; ++n) {
    const Parameters parameters =
        generate(random_prime(55 * n, 2), {.method = Method::red64, .n = n, .delta = 0});
    ASSERT_TRUE(detail::is_binomial(parameters.system().external)) << n;
    ASSERT_TRUE(takes_halves(parameters)) << n;
    check_against_any_n(stretched(parameters, takes_halves));
  }
}

// With 56 bits a coefficient, the entries of G are near their limit too.
TEST(SmallKernels, AreExactWhereHighWordsOnlyJustSuffice) {
  const auto scaled = [](const Parameters& parameters) {
    return detail::can_be_scaled(parameters.system());
  };
  for (int n = 2; n <= detail::kMaxScaledDegree; ++n) {
    const Parameters parameters =
        generate(random_prime(56 * n), {.method = Method::red64, .n = n, .delta = 0});
    ASSERT_TRUE(scaled(parameters)) << n;
    check_against_any_n(stretched(parameters, scaled));
  }
  const Parameters small =
      generate(random_prime(100), {.method = Method::red64, .n = 2, .delta = 0});
  ASSERT_FALSE(scaled(stretched(small)));
  check_against_any_n(stretched(small));
}

TEST(SmallKernels, FallBackWhereHalvesDoNotFit) {
  const Parameters parameters =
      stretched(generate(random_prime(200), {.method = Method::red64, .n = 5, .delta = 0}));
  ASSERT_FALSE(takes_halves(parameters));
  check_against_any_n(parameters);
}

TEST(SmallKernels, TakeALargeLambdaAndAnyE) {
  for (const char* external : {"X^7 - 30001", "X^9 + 999", "X^5 - X - 1", "X^12 - X^5 + 3X - 2"}) {
    for (unsigned seed = 1;; ++seed) {
      std::optional<Parameters> parameters;
      error_of([&] {
        parameters =
            generate(random_prime(250, seed), {.method = Method::red64, .external = external});
      });
      ASSERT_LT(seed, 100U) << external;
      if (!parameters) continue;
      check_against_any_n(stretched(*parameters));
      break;
    }
  }
}

TEST(SmallKernels, ReduceWithTheLeastRhoThatRoundingAllows) {
  const Parameters usual =
      generate(random_prime(240), {.method = Method::red64, .n = 5, .delta = 0});
  System system = usual.system();
  for (mpz_class step = system.rho / 4; step > 0; step /= 2) {
    System smaller = system;
    smaller.rho -= step;
    if (error_of([&] { (void)Parameters(smaller); }) != "no error") continue;
    check_against_any_n(Parameters(smaller));
    if (takes_nearest(Parameters(smaller))) system = smaller;
    if (step < system.rho >> 24) break;
  }
  EXPECT_TRUE(takes_nearest(Parameters(system)));
  EXPECT_LT(system.rho, usual.system().rho);
  EXPECT_LT(system.rho * 100, detail::max_norm(detail::column_sums(rows_of(usual))) * 51);
}

TEST(SmallKernels, ReduceByShiftsForTwoSystems) {
  const mpz_class p521 = named_prime("p521"), m = power_of_two(51);
  const System systems[] = {{.method = Method::toeplitz,
                             .modulus = named_prime("curve25519"),
                             .external = {-19, 0, 0, 0, 0, 1},
                             .gamma = m,
                             .delta = 5,
                             .m = {-m, 1, 0, 0, 0}},
                            {.method = Method::toeplitz,
                             .modulus = p521,
                             .external = {-2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1},
                             .gamma = power_of_two(469),
                             .delta = 5,
                             .m = {-1, 2 * m, 0, 0, 0, 0, 0, 0, 0, 0}}};
  for (const System& system : systems) check_against_any_n(Parameters(system));
}

TEST(SmallKernels, ServeWhatAutoPicksForCurves) {
  const std::vector<std::pair<const char*, int>> degrees = {
      {"p256", 5}, {"brainpoolP256r1", 5}, {"p384", 7}, {"brainpoolP512r1", 9}, {"p521", 10}};
  for (const auto& [name, most] : degrees) {
    const Parameters parameters = generate(named_prime(name));
    EXPECT_LE(parameters.n(), most) << name;
    EXPECT_TRUE(takes_halves(parameters)) << name;
    EXPECT_TRUE(takes_nearest(parameters)) << name;
  }
}

}  // namespace
}  // namespace pmns::test
