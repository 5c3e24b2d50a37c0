#include "gen/externals.hpp"
#include "gen/roots.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using Factors = std::vector<mpz_class>;
using testing::AllOf;
using testing::Not;

mpz_class product(const Factors& factors) {
  mpz_class n = 1;
  for (const mpz_class& p : factors) n *= p;
  return n;
}

Parameters generate_from(const Factors& factors, GenerateOptions options = {}) {
  options.factors = factors;
  return generate(product(factors), options);
}

Factors random_primes(unsigned count, int bits) {
  Factors primes;
  for (unsigned seed = 1; seed <= count; ++seed) primes.push_back(random_prime(bits, seed));
  return primes;
}

class Composite : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Generator, Composite, testing::ValuesIn(kMethods), kMethodName);

TEST_P(Composite, TakesRepeatedFactors) {
  const mpz_class p = random_prime(256, 1);
  const mpz_class q = random_prime(256, 2);
  for (const Factors& factors : {Factors{p, q, p, q}, Factors{p, p, p}, Factors{3, p, 3, 3},
                                 Factors(300, 3), Factors{3, 3}, Factors{5, 5, 7, 7, 7}}) {
    const Parameters parameters = generate_from(factors, {.method = GetParam()});
    EXPECT_TRUE(parameters.system().composite);
    check_everywhere(Parameters::from_json(parameters.to_json()), 3);
  }
}

// The small primes divide many of the discriminants, so many of these roots are repeated ones.
TEST(Generator, FindsARootModuloACompositeExactlyWhenThereIsOne) {
  const GenerateOptions options;
  detail::Context context(options);
  for (const Factors& factors : {Factors(6, 3), Factors(4, 5), Factors{7, 7, 7},
                                 Factors{3, 3, 3, 5, 5}, Factors{3, 3, 5, 13}, Factors{5, 7, 17}}) {
    const mpz_class n = product(factors);
    detail::RootFinder roots(factors, context);
    for (const char* start : {"X^2+", "X^9-", "X^5+", "X^12+", "X^6+X^3+", "X^8+X^4+", "X^3-3X+"}) {
      for (int constant = 3; constant < 83; ++constant) {
        const Polynomial external = detail::parse_polynomial(start + std::to_string(constant));
        const long modulus = n.get_si();
        const auto is_root = [&](long x) {
          long value = 0;
          for (std::size_t i = external.size(); i-- > 0;)
            value = (value * x + external[i].get_si()) % modulus;
          return value == 0;
        };
        if (is_root(0)) continue;
        bool exists = false;
        for (long x = 1; x < modulus && !exists; ++x) exists = is_root(x);
        const auto root = roots.find(external);
        ASSERT_EQ(root.has_value(), exists) << n << ' ' << start << constant;
        EXPECT_TRUE(!root || is_root(root->get_si()));
        EXPECT_FALSE(exists && roots.rules_out(external)) << n << ' ' << start << constant;
      }
    }
  }
}

// Work is counted, and not timed: a unit is an exponentiation of 2048 bits.
TEST(Generator, RulesOutAlmostEveryEWithoutAnExponentiation) {
  const GenerateOptions options;
  detail::Context context(options);
  detail::RootFinder roots(random_primes(8, 256), context);
  for (const Polynomial& external : detail::spectral_family(32))
    EXPECT_TRUE(roots.rules_out(external));
  EXPECT_LT(roots.work(), 3);
}

TEST(Generator, BlamesManyFactorsAndNotDelta) {
  const Factors factors = random_primes(8, 256);
  double furthest = 0;
  const auto watch = [&](std::string_view stage, double done) {
    if (stage.starts_with("choosing E")) furthest = std::max(furthest, done);
  };
  EXPECT_THAT(
      error_of([&] { generate_from(factors, {.method = Method::spectral, .progress = watch}); }),
      AllOf(HasSubstr("all 8 prime factors"), HasSubstr("Field(n)"), Not(HasSubstr("delta"))));
  EXPECT_GT(furthest, 0.5);

  const Parameters parameters = generate_from(factors);
  EXPECT_NE(parameters.method(), Method::spectral);
  check_everywhere(parameters, 3);
}

// Each n shares a factor with each p - 1, so few lambda have an n-th root.
TEST(Generator, BlamesTheFactorsWhenNoMethodHasARoot) {
  mpz_class step;
  mpz_primorial_ui(step.get_mpz_t(), 256);
  Factors factors;
  for (int bits = 360; bits < 370; ++bits) factors.push_back(prime_after(bits, 4 * step));
  EXPECT_THAT(error_of([&] { generate_from(factors); }),
              AllOf(HasSubstr("all 10 prime factors"), HasSubstr("Field(n)"),
                    Not(HasSubstr("delta")), Not(HasSubstr("red128"))));
}

// The last method, red128, finds n too small in both cases.
TEST(Generator, AutoReportsTheCauseThatMatters) {
  const mpz_class p = named_prime("modp4096");
  EXPECT_THAT(error_of([&] { generate(p, {.external = "X^32 + 1"}); }), HasSubstr("has no root"));
  EXPECT_THAT(error_of([&] { generate_from(random_primes(16, 256), {.n = 32}); }),
              HasSubstr("all 16 prime factors"));

  // Here the first, spectral, has the least to say.
  EXPECT_THAT(error_of([&] { generate(p, {.n = 10}); }),
              AllOf(HasSubstr("too small"), HasSubstr("red128")));
}

}  // namespace
}  // namespace pmns::test
