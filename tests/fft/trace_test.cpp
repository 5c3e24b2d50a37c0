// What the tracing tests rest on: that fingerprints tell roundings apart, and that the twiddles are
// the true roots, rounded once.
#include <gtest/gtest.h>

#include <numbers>

#include "math/polynomial.hpp"
#include "tests/fft/lemmas.hpp"

namespace pmns::test {
namespace {

using trace::Real;

template <class Expression>
std::uint64_t fingerprint(Expression expression) {
  const Real third{1.0 / 3};
  const Real x = expression(third * Real{0.7}, third * Real{1.1}, third * Real{1.3});
  static_cast<void>(x + Real{0x1.8p52});
  return trace::take_roundings().at(0);
}

#define PMNS_FINGERPRINT(expression) \
  fingerprint([](Real a, Real b, Real c) { return (expression); })

TEST(Trace, TellsApartWhatRoundsDifferently) {
  const std::uint64_t sum = PMNS_FINGERPRINT(a + b + c);
  EXPECT_EQ(sum, PMNS_FINGERPRINT(c + (b + a)));
  EXPECT_EQ(sum, PMNS_FINGERPRINT(-(-a - b - c) + Real{0} * a));
  EXPECT_NE(sum, PMNS_FINGERPRINT(a + (b + c)));
  EXPECT_NE(sum, PMNS_FINGERPRINT(a + b + c + a - a));
  EXPECT_NE(PMNS_FINGERPRINT(a * b + c), PMNS_FINGERPRINT(mul_add(a, b, c)));
  EXPECT_NE(PMNS_FINGERPRINT(a * b * c), PMNS_FINGERPRINT(a * (b * c)));
}

// Lemma 2. A twiddle is a power of a root of t, which long doubles give to 11 more bits.
TEST(Trace, TwiddlesAreTheTrueRootsRoundedOnce) {
  using Precise = std::complex<long double>;
  constexpr int kPoints = 64;
  const detail::Roots roots(detail::parse_polynomial("X^128 + 3X^64 + 7"));
  const Precise t(-1.5L, std::sqrt(4.75L));
  for (int stage = 0; 2 << stage <= kPoints; ++stage) {
    for (const int radix : {2, 4}) {
      const int order = radix << stage;
      for (int factor = 0; factor < 1 << stage && order <= kPoints; ++factor) {
        for (int power = 1 - radix; power < radix; ++power) {
          if (power == 0) continue;
          const Precise stored = roots.twiddle(stage, factor, radix, power);
          long double least = 1;
          for (int turns = -order / 2; turns < order / 2; ++turns) {
            const long double angle = std::arg(t) + 2 * std::numbers::pi_v<long double> * turns;
            const Precise root =
                std::polar(std::pow(std::abs(t), 1.0L * power / order), angle * power / order);
            least = std::min(least, std::abs(stored / root - 1.0L));
          }
          EXPECT_LT(least, 1.01 * 0x1p-53) << stage << ' ' << factor << ' ' << power;
        }
      }
    }
  }
}

}  // namespace
}  // namespace pmns::test
