#include <numbers>

#include "integer/methods.hpp"
#include "integer/twin/plan.hpp"
#include "simd/rounding.hpp"
#include "tests/support.hpp"

namespace pmns::detail {
namespace {

TwinPlan plan_of(int points, Isa isa) {
  const Features features = usable_features(isa);
  return twin_plan(points, PMNS_KERNELS_FOR(features, kTwinKernels));
}

int widest_digit(const TwinPlan& plan) {
  int bits = kMaxTwinDigitBits;
  while (bits > 0 && !twin_margins(plan, bits).exact()) --bits;
  return bits;
}

// Every digit but the top one is extreme, with the sign that adds to the value at the root of this
// angle. The top one makes it positive.
mpz_class aligned(int digits, int digit_bits, double angle, double direction) {
  const long extreme = (1L << (digit_bits - 1)) - 1;
  mpz_class x = 1;
  for (int j = digits - 1; j-- > 0;) {
    x = (x << index(digit_bits)) + (std::cos(angle * j - direction) > 0 ? extreme : -extreme);
  }
  return x;
}

class EachTransform : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Twin, EachTransform, testing::ValuesIn(kTwinPoints),
                         testing::PrintToStringParamName());

TEST_P(EachTransform, IsExactAndUnderItsBoundOnExtremeDigits) {
  const int points = GetParam();
  for (const Isa isa : test::isas()) {
    SCOPED_TRACE(to_string(isa));
    const TwinPlan plan = plan_of(points, isa);
    const int b = widest_digit(plan);
    const mpz_class radix = power_of_two(2 * points * b) + 1;
    const double step = 2 * std::numbers::pi / points;
    const double ring_angles[] = {step / 4, step / 6};

    // The modulus is as large as the transform takes, and is aligned in ring 1 as well.
    mpz_class n = aligned(2 * points, b, ring_angles[1], 0) +
                  power_of_two(2 * points * b - kTwinSpareBits - 1);
    while (gcd(n, radix) != 1) ++n;
    double worst = 0;
    const DefaultRounding rounding;
    const auto backend =
        kTwin.make(n, {.features = usable_features(isa), .tuning = {.worst_error = &worst}})
            .backend;
    ASSERT_EQ(backend->traits().element_words, 2 * points);
    const auto set_digits = [&](Buffer& to, mpz_class value) {
      each_place(plan, [&](int place) {
        to.data()[place] = std::bit_cast<Word>(std::ldexp(take_digit(value, b).get_d(), -b));
      });
      ASSERT_EQ(value, 0);
    };
    const mpz_class over_radix = power_mod(radix, -1, n);
    Buffer x = backend->element();
    Buffer y = x;
    Buffer r = x;
    Buffer factor(index(backend->traits().quick.words));
    const auto expect = [&](const mpz_class& stored) {
      EXPECT_EQ(integer_of(backend->to_limbs(r.data())), modulo(stored * over_radix, n));
    };

    for (const double angle : ring_angles) {
      for (const int frequency : {0, 1, points / 3}) {
        const mpz_class u = aligned(2 * points, b, angle + step * frequency, 0);
        const mpz_class v = aligned(2 * points, b, angle + step * frequency, frequency);
        set_digits(x, u);
        set_digits(y, v);
        backend->mul(r.data(), x.data(), y.data());
        expect(u * v * over_radix);
        backend->sqr(r.data(), x.data());
        expect(u * u * over_radix);
        for (const Form form : {Form::quick, Form::compact}) {
          backend->prepare(factor.data(), y.data(), form);
          backend->mul_prepared(r.data(), x.data(), factor.data(), form);
          expect(u * v * over_radix);
        }
        backend->combine(r.data(), x.data(), y.data(), false);
        expect(u + v);
        backend->combine(r.data(), x.data(), y.data(), true);
        expect(u - v);
      }
    }
    const double bound = twin_margins(plan, b).error;
    EXPECT_LT(worst, bound);
    EXPECT_GT(worst, bound / 1000);
    RecordProperty(std::string(to_string(isa)), std::to_string(worst));
  }
}

// The values were computed apart from this code, from the formulas of docs/internals/twin.md.
TEST(Twin, HasTheBoundsOfItsProof) {
  const auto error = [](TwinPlan plan, int bits) { return twin_margins(plan, bits).error; };
  EXPECT_NEAR(error({8, 2, 2, 0, 2}, 20), 0.481, 0.001);
  EXPECT_NEAR(error({8, 4, 2, 0, 2}, 19), 0.217, 0.001);
  EXPECT_NEAR(error({8, 4, 4, 0, 4}, 19), 0.454, 0.001);
  EXPECT_NEAR(error({8, 4, 6, 0, 6}, 18), 0.210, 0.001);
  EXPECT_NEAR(error({8, 4, 8, 0, 8}, 18), 0.271, 0.001);
  EXPECT_NEAR(error({8, 4, 32, 1, 8}, 17), 0.368, 0.001);
  EXPECT_FALSE(twin_margins({8, 4, 8, 0, 8}, 19).exact());
  EXPECT_FALSE(twin_margins({8, 4, 32, 1, 8}, 15).carries_fit);
}

TEST(Twin, TakesAShorterTransformBetweenPowersOfTwo) {
  for (const auto& [bits, points] : {std::pair{1024, 32},
                                     {2048, 64},
                                     {3072, 96},
                                     {4096, 128},
                                     {6144, 192},
                                     {8192, 256},
                                     {12288, 384},
                                     {16384, 512},
                                     {24576, 768},
                                     {32768, 1024}}) {
    for (const Isa isa : test::isas()) {
      const auto made = kTwin.make(power_of_two(bits) - 5, {usable_features(isa)});
      EXPECT_EQ(made.backend->traits().element_words, 2 * points) << bits;
    }
  }
}

// 2^(2^15) - 1 is the product of the Fermat numbers below it, one of which divides each radix.
TEST(Twin, SaysWhenNoRadixIsPrimeToTheModulus) {
  const mpz_class n = power_of_two(32768) - 1;
  EXPECT_THAT(test::error_of([&] { (void)Field(n, {.method = Method::twin}); }),
              testing::HasSubstr("prime to this modulus"));
  EXPECT_EQ(Field(n).method(), Method::limbs);
  EXPECT_EQ(Field(power_of_two(8192) - 1, {.method = Method::twin}).method(), Method::twin);
}

}  // namespace
}  // namespace pmns::detail
