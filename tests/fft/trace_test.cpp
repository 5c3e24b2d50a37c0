// What the tracing tests rest on: that fingerprints tell roundings apart, and that the constants
// are the true ones, rounded once.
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

// Long doubles give the true constants to 11 more bits.
using Precise = std::complex<long double>;
constexpr long double kTurn = 2 * std::numbers::pi_v<long double>;

// The distance of a stored row from p + iq, in roundoffs of that.
long double distance(detail::StoredRow row, bool fused, Precise exact) {
  const Precise stored(row.own, fused ? 1.0L * row.own * row.other : row.other);
  return std::abs(stored / exact - 1.0L) * 0x1p53L;
}

// Lemma 2. With c = 1, some rows have p = 0.
TEST(Trace, ConstantsAreTheTrueOnesRoundedOnce) {
  constexpr int kPoints = 64;
  for (const auto& [external, t] :
       {std::pair{"X^128 + 3X^64 + 7", Precise(-1.5L, std::sqrt(4.75L))},
        std::pair{"X^128 + X^64 + 1", Precise(-0.5L, std::sqrt(0.75L))}}) {
    // A power of the root of t of this order that lies `turns` on from the first
    const auto root = [t = t](int order, int turns, int power) {
      return std::polar(std::pow(std::abs(t), 1.0L * power / order),
                        (std::arg(t) + kTurn * turns) * power / order);
    };
    for (const bool fused : {false, true}) {
      const detail::Roots roots(detail::parse_polynomial(external), fused);
      const auto check = [&](detail::StoredRow row, Precise exact) {
        EXPECT_LT(distance(row, fused, exact), 1.02);
      };
      for (const int radix : {2, 4, 8}) {
        for (int power = 1; power < radix; ++power) {
          for (int stage = 0; radix << stage <= kPoints; ++stage) {
            for (int factor = 0; factor < 1 << stage; ++factor) {
              int reversed = 0;
              for (int bit = 0; bit < stage; ++bit) reversed = 2 * reversed + (factor >> bit & 1);
              check(roots.twiddle(stage, factor, radix, power),
                    root(radix << stage, reversed, power));
            }
          }
          if (radix == 8) continue;
          const Precise w = root(radix, 0, power);
          check(roots.embedding(radix, power).re, {w.real(), (w * t).real()});
          check(roots.embedding(radix, power).im, {(w * t).imag(), w.imag()});
        }
      }
      for (int j = 0; j < kPoints; ++j) {
        check(roots.inverse_twiddle(kPoints, j), std::polar(1.0L, -kTurn * j / kPoints));
        const Precise m = root(kPoints, 0, -j) / (3 * 0x1p20L);
        const Precise y = m / t.imag();
        const detail::StoredMap map = roots.unembedding(kPoints, j, {-20, 3});
        check(map.re, {m.real() - y.imag() * t.real(), -m.imag() - y.real() * t.real()});
        check(map.im, y);
      }
    }
  }
}

}  // namespace
}  // namespace pmns::test
