#include <complex>
#include <map>
#include <numbers>

#include "math/polynomial.hpp"
#include "spectral/kernels.hpp"
#include "tests/spectral/shapes.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

Parameters spectral(const mpz_class& p) { return generate(p, {.method = Method::spectral}); }

// Every digit is extreme, with the sign that adds to the value at one root of E in one direction.
Polynomial aligned_operand(const Parameters& parameters, int frequency, double direction) {
  const System& system = parameters.system();
  const int n = parameters.n();
  const double a = system.external[detail::index(n / 2)].get_d();
  const std::complex t(-a / 2, std::sqrt(system.external[0].get_d() - a * a / 4));
  const double angle = (std::arg(t) + 2 * std::numbers::pi * frequency) / (n / 2.0);
  const auto low_bits = detail::index(system.shape.digit_bits * (system.shape.digits - 1));
  const mpz_class half = detail::power_of_two(system.shape.digit_bits - 1);
  const mpz_class ones = ((mpz_class(1) << low_bits) - 1) / (2 * half - 1);
  const mpz_class alpha = detail::operand_bound(system.rho, system.delta);
  const mpz_class size = std::min<mpz_class>(
      alpha, (std::max<mpz_class>((alpha >> low_bits) - 1, 0) << low_bits) + ones * (half - 1));
  Polynomial x;
  for (int j = 0; j < n; ++j) x.push_back(std::cos(angle * j - direction) > 0 ? size : -size);
  return x;
}

double error_bound(const System& system) {
  return detail::spectral_bounds(system).margins(system.rho, system.delta)[0].value;
}

void check_error_bound(const Parameters& parameters) {
  SCOPED_TRACE(parameters.describe());
  const System& system = parameters.system();
  const double bound = error_bound(system);
  for (const Isa isa : isas()) {
    double worst = 0;
    const Field field = detail::tuned_field(parameters, {.isa = isa}, {.worst_error = &worst});
    const double ordinary = std::exchange(worst, 0);
    for (int frequency = 0; frequency < parameters.n() / 2; ++frequency) {
      const Element a = field.from_coefficients(aligned_operand(parameters, frequency, 0));
      const Element b = field.from_coefficients(aligned_operand(parameters, frequency, frequency));
      const mpz_class x = field.to_integer(a);
      Element r;
      field.mul(r, a, b);
      EXPECT_EQ(field.to_integer(r), x * field.to_integer(b) % system.modulus);
      field.sqr(r, a);
      EXPECT_EQ(field.to_integer(r), x * x % system.modulus);
    }
    EXPECT_GT(worst, ordinary);
    EXPECT_LT(worst, bound);
    testing::Test::RecordProperty(std::string(to_string(isa)), std::to_string(worst));
  }
  EXPECT_LT(bound, 0.5);
}

class StandardPrime : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Spectral, StandardPrime,
                         testing::Values("modp1024", "modp1536", "modp2048", "modp3072", "modp4096",
                                         "modp6144", "modp8192", "ffdhe2048", "ffdhe3072",
                                         "ffdhe4096", "ffdhe6144", "ffdhe8192"),
                         [](const auto& name) { return std::string(name.param); });

TEST_P(StandardPrime, StaysUnderItsErrorBound) {
  const Parameters parameters = spectral(named_prime(GetParam()));
  check_everywhere(parameters, 100);
  check_error_bound(parameters);

  // Computed independently of the predicate, so that one which is too small cannot pass.
  const std::map<std::string, double> pinned = {{"modp2048", 0.115},
                                                {"modp3072", 0.257},
                                                {"modp4096", 0.235},
                                                {"modp6144", 0.497},
                                                {"modp8192", 0.459}};
  if (pinned.contains(GetParam())) {
    EXPECT_NEAR(error_bound(parameters.system()), pinned.at(GetParam()), 0.0005);
  }
}

// The first release wrote this file, and gave it a bound of 0.485. No later bound may refuse it.
TEST(Spectral, LoadsAnOldFileThatIsNearItsBound) {
  const Parameters parameters = Parameters::load(PMNS_TEST_DATA "/spectral-near-its-bound.json");
  EXPECT_NEAR(error_bound(parameters.system()), 0.450, 0.0005);
  check_everywhere(parameters, 100);
  check_error_bound(parameters);

  const mpz_class& p = parameters.modulus();
  for (const Isa isa : isas()) {
    SCOPED_TRACE(to_string(isa));
    const Field field(parameters, {.isa = isa});
    for (int trial = 0; trial < 20; ++trial) {
      const mpz_class x = random_below(p);
      const mpz_class y = random_below(p);
      Element r;
      field.mul(r, field.from_integer(x), field.from_integer(y));
      EXPECT_EQ(field.to_integer(r), x * y % p);
    }
  }
}

TEST(Spectral, HasAKernelForEveryShape) {
  for (const int n : {32, 64, 128}) {
    for (int digits = detail::kMinDigits; digits <= detail::kMaxDigits; ++digits) {
      const Parameters parameters(full_system(n, digits));
      const System& system = parameters.system();
      // Operands reach into the top digit, and only the limit on the modulus keeps results from it.
      const int top = (digits - 1) * system.shape.digit_bits;
      EXPECT_GT(detail::bit_length(detail::operand_bound(system.rho, system.delta)), top + 1)
          << n << ' ' << digits;
      EXPECT_TRUE(detail::bit_length(system.rho) > top + 1 ||
                  detail::bit_length(system.modulus) > kMaxModulusBits - 3 * n)
          << n << ' ' << digits;
      check_everywhere(parameters, 3);
    }
  }
}

TEST(Spectral, StaysUnderItsErrorBoundWithTheLongestTransform) {
  check_error_bound(generate(named_prime("modp3072"), {.method = Method::spectral, .n = 128}));
}

TEST(Spectral, RefusesAShapeThatIsNotProved) {
  const System good = spectral(named_prime("modp2048")).system();
  const auto error_with = [&](Shape shape) {
    System system = good;
    system.shape = shape;
    system.rho = 0;
    return error_of([&] { (void)Parameters(system); });
  };
  EXPECT_THAT(error_with({5, 20, 5}), HasSubstr("rounding error"));
  EXPECT_THAT(error_with({3, 22, 4}), HasSubstr("rounding error"));
  EXPECT_THAT(error_with({4, 15, 4}), HasSubstr("not below rho"));
  EXPECT_THAT(error_with({40, 17, 40}), HasSubstr("a spectral shape has"));
}

TEST(Spectral, SaysWhenNoShapeCanBeProvedAndAutoGoesOn) {
  const mpz_class p = named_prime("modp2048");
  EXPECT_THAT(
      error_of([] { generate(named_prime("modp8192"), {.method = Method::spectral, .n = 32}); }),
      HasSubstr("no spectral shape can be proved"));
  EXPECT_THAT(error_of([&] { generate(p, {.method = Method::spectral, .n = 48}); }),
              HasSubstr("32, 64 or 128"));
  EXPECT_NE(generate(p, {.n = 48}).method(), Method::spectral);
  EXPECT_NE(generate(p, {.external = "X^64 - 2"}).method(), Method::spectral);
  const Polynomial external = generate(p, {.method = Method::spectral}).system().external;
  EXPECT_EQ(generate(p, {.external = detail::to_string(external)}).method(), Method::spectral);
}

}  // namespace
}  // namespace pmns::test
