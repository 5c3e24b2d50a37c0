#include <set>

#include "gen/automatic.hpp"
#include "gen/basis.hpp"
#include "gen/externals.hpp"
#include "gen/roots.hpp"
#include "math/lattice.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;

class AnyMethod : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Generator, AnyMethod, testing::ValuesIn(kMethods), kMethodName);

TEST_P(AnyMethod, CopesWithAwkwardPrimes) {
  mpz_class smooth;
  mpz_fac_ui(smooth.get_mpz_t(), 150);
  for (const mpz_class& p :
       Polynomial{power_of_two(127) - 1, power_of_two(1279) - 1, power_of_two(2203) - 1, 65537,
                  prime_after(1100, power_of_two(64)), prime_after(1030, power_of_two(1000)),
                  prime_after(1100, smooth)}) {
    check_everywhere(generate(p, {.method = GetParam()}), 3);
  }
}

TEST_P(AnyMethod, CopesWithEverySmallPrime) {
  for (mpz_class p = 3; p < 100; mpz_nextprime(p.get_mpz_t(), p.get_mpz_t())) {
    const Parameters parameters = generate(p, {.method = GetParam()});
    check_field(Field(parameters), parameters, 3);
  }
}

TEST_P(AnyMethod, GivesOneSystemForEachSeed) {
  std::set<std::string> files;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const GenerateOptions options{.method = GetParam(), .seed = seed};
    const std::string file = generate(named_prime("modp1024"), options).to_json();
    EXPECT_EQ(generate(named_prime("modp1024"), options).to_json(), file);
    files.insert(file);
  }
  EXPECT_GE(files.size(), 4);
}

TEST(Generator, ChoosesTheMethodByTheCpu) {
  using detail::automatic_method;
  const detail::Features avx2{.avx2 = true};
  const detail::Features avx512{.avx2 = true, .avx512 = true};
  const detail::Features ifma{.avx2 = true, .avx512 = true, .ifma = true};
  for (const bool quick : {false, true}) {
    EXPECT_EQ(automatic_method(256, avx512, quick), Method::red64);
    EXPECT_EQ(automatic_method(384, avx512, quick), quick ? Method::toeplitz : Method::red64);
    EXPECT_EQ(automatic_method(512, avx512, quick), Method::red64);
    EXPECT_EQ(automatic_method(736, avx512, quick), Method::toeplitz);
    EXPECT_EQ(automatic_method(704, avx2, quick), Method::red64);
    EXPECT_EQ(automatic_method(736, avx2, quick), Method::residue);
    EXPECT_EQ(automatic_method(768, avx512, quick), Method::red64);
    EXPECT_EQ(automatic_method(1024, avx512, quick), Method::toeplitz);
    EXPECT_EQ(automatic_method(1024, ifma, quick), quick ? Method::toeplitz : Method::residue);
    EXPECT_EQ(automatic_method(1536, avx512, quick), Method::residue);
    EXPECT_EQ(automatic_method(2048, {.neon = true}, quick), Method::residue);
    EXPECT_EQ(automatic_method(2048, {}, quick), Method::spectral);
  }
}

TEST(Generator, ReachesTheLeastDegreesOfTheGuidedTour) {
  const std::vector<std::array<int, 3>> table = {
      {256, 5, 3}, {512, 9, 5}, {1024, 19, 9}, {2048, 40, 18}, {4096, 83, 36}};
  for (const auto& [bits, n64, n128] : table) {
    for (unsigned seed = 1; seed <= (bits <= 1024 ? 8 : 1); ++seed) {
      const mpz_class p = random_prime(bits, seed);
      EXPECT_LE(generate(p, {.method = Method::red64, .least_n = true}).n(), n64) << p;
      EXPECT_LE(generate(p, {.method = Method::red128, .least_n = true}).n(), n128) << p;
    }
  }
}

TEST(Generator, ReportsProgressAndCanBeCancelled) {
  std::vector<double> fractions;
  generate(named_prime("modp1024"),
           {.progress = [&](auto, double done) { fractions.push_back(done); }});
  EXPECT_GT(fractions.size(), 10);
  EXPECT_THAT(fractions, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  const auto cancel = [](auto, double done) {
    if (done > 0.5) throw Error("cancelled");
  };
  EXPECT_EQ(error_of([&] { generate(named_prime("modp2048"), {.progress = cancel}); }),
            "cancelled");
}

// 200 bits a round are too many for doubles, and with 1 it goes straight to FLINT.
TEST(Generator, FallsBackWhenDoublesRunOut) {
  const System system = generate(named_prime("p521"), {.method = Method::red64}).system();
  for (const int bits_per_round : {200, 1}) {
    const GenerateOptions options;
    detail::Context context(options);
    System other = system;
    other.basis = detail::reduced_basis(system.modulus, system.gamma,
                                        detail::degree(system.external), context, bits_per_round);
    other.rho = other.delta = 0;
    EXPECT_LT(Parameters(other).system().rho, 4 * system.rho);
  }
}

TEST(Generator, FindsARootExactlyWhenThereIsOne) {
  const GenerateOptions options;
  detail::Context context(options);
  for (const int p : {3, 17, 73, 257, 433, 577}) {
    detail::RootFinder roots({p}, context);
    for (const char* start :
         {"X^2+", "X^12+", "X^32+", "X^9+", "X^8+X^4+", "X^7-X+", "X^12+X^4+"}) {
      for (int constant = 1; constant < 20; ++constant) {
        const Polynomial external = detail::parse_polynomial(start + std::to_string(constant));
        bool exists = false;
        for (int x = 1; x < p && !exists; ++x) exists = detail::evaluate(external, x, p) == 0;
        const auto root = roots.find(external);
        ASSERT_EQ(root.has_value(), exists) << p << ' ' << start << constant;
        EXPECT_TRUE(!root || detail::evaluate(external, *root, p) == 0);
      }
    }
  }
}

TEST(Generator, KnowsWhichBinomialsFactor) {
  for (const int n : {2, 3, 4, 5, 6, 8, 9, 10, 12}) {
    for (const Polynomial& x : detail::binomials(n, 330)) {
      EXPECT_EQ(detail::is_irreducible(x), detail::integer_factors(x).front() == x)
          << detail::to_string(x);
    }
  }
}

TEST(Generator, NamesTheCauseOfBadInput) {
  const mpz_class p = named_prime("modp1024");
  const mpz_class huge = power_of_two(9689) - 1;
  const std::vector<std::tuple<mpz_class, GenerateOptions, const char*>> cases = {
      {1024, {}, "even"},
      {1, {}, "at least 3"},
      {-7, {}, "at least 3"},
      {power_of_two(16384) + 1, {}, "over the limit of 16384"},
      {561, {}, "needs its prime factors"},
      {561, {}, "Field(n)"},
      {45, {.factors = {3, 3, 3, 5}}, "product"},
      {45, {.factors = {9, 5}}, "factor 1 is not prime"},
      {15, {.factors = {-3, -5}}, "not prime"},
      {45, {.factors = {3, 5}}, "as often as it divides"},
      {huge, {.method = Method::red64}, "red128, toeplitz128, spectral"},
      {p, {.method = Method::red64, .n = 10}, "too small"},
      {p, {.n = 1}, "n must be from 2 to 256"},
      {p, {.n = 1000}, "n must be from 2 to 256"},
      {p, {.n = 20, .external = "X^21 - 2"}, "degree 21"},
      {p, {.external = "X^21 -"}, "malformed"},
      {p, {.external = "Y^21 - 2"}, "malformed"},
      {p, {.external = "2X^21 - 3"}, "not monic"},
      {p, {.external = "X^99999999999999999999 - 2"}, "at most 256"},
      {p, {.external = "X^20 + 2"}, "no root"},
      {p, {.external = "X^20 - 1"}, "factors over the integers"},
      {p, {.method = Method::red64, .external = "X^19 - 100000"}, "too large"},
      {p, {.external = "X^21 - 99999999999999"}, "too large"},
      {p, {.method = Method::toeplitz, .external = "X^21 - X - 1"}, "red64, red128"},
      {p, {.method = Method::spectral, .external = "X^32 - 2"}, "a^2 < 4c"},
      {p, {.delta = -1}, "delta must be"},
      {named_prime("modp4096"),
       {.method = Method::red64, .delta = 1 << 20},
       "try a delta of at most"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { generate(std::get<0>(bad), std::get<1>(bad)); }),
                HasSubstr(std::get<2>(bad)));
  }
}

TEST(Generator, ReadsEAsPeopleWriteIt) {
  for (const char* text :
       {"X^3-2X+5", " x**3 - 2*x + 5 ", "5 - 2 X + X ^ 3", "+X^3 \u2212 2X + 5", "X^3-X-X+05"}) {
    EXPECT_EQ(detail::to_string(detail::parse_polynomial(text)), "X^3 - 2X + 5");
  }
}

}  // namespace
}  // namespace pmns::test
