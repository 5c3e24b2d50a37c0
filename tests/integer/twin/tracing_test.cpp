// The twin kernel does the operations that the proof counts, and the predicate counts those.
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "integer/twin/plan.hpp"
#include "math/polynomial.hpp"
#include "support/integers.hpp"
#include "tests/fft/lemmas.hpp"

namespace pmns::detail {
PMNS_PER_TRACED_TARGET(TwinKernels, kTwinKernels)
}

namespace pmns::test {
namespace {

using detail::index;
using detail::TwinPlan;
using lemmas::Constants;
using lemmas::Factor;
using lemmas::Point;
using lemmas::Points;
using trace::Real;
using Digits = std::vector<long>;

Point plus_times(const Point& x, const Point& y, double k, double error) {
  return {mul_add(y.re, {k}, x.re), mul_add(y.im, {k}, x.im), std::max(x.error, y.error) + error};
}

// Lemma 7: the transform of the z[k] w[k], in place.
class Butterfly {
 public:
  Butterfly(const Constants& constants, bool inverse) : constants_(constants), inverse_(inverse) {}

  void operator()(Points& z, const std::vector<Constants::Twiddle>& w) const {
    const auto turn = [&](std::size_t k) { z[k] = constants_.turned(z[k], w[k]); };
    const auto pair = [&](std::size_t j, std::size_t k) { constants_.pair(z[j], z[k], w[k]); };
    if (z.size() == 2) pair(0, 1);
    if (z.size() == 3) {
      turn(1);
      pair(1, 2);
      finish_three(z[0], z[1], z[2], inverse_);
    }
    if (z.size() == 4) {
      constants_.four({z.data(), &z[inverse_ ? 2 : 1], &z[inverse_ ? 1 : 2], &z[3]},
                      {w[1], w[2], w[3]}, inverse_);
    }
    if (z.size() == 6) {
      for (const std::size_t k : {0U, 2U, 4U}) {
        turn(k);
        pair(k, (k + 3) % 6);
      }
      for (const std::size_t k : {0U, 3U}) {
        constants_.pair(z[k + 2], z[(k + 4) % 6], {});
        finish_three(z[k], z[k + 2], z[(k + 4) % 6], !inverse_);
      }
    }
    if (z.size() == 8) {
      turn(1);
      for (const std::size_t k : {0U, 1U}) {
        constants_.four({&z[k], &z[k + 2], &z[k + 4], &z[k + 6]}, {w[k + 2], w[k + 4], w[k + 6]},
                        inverse_);
      }
      finish_eight(z);
    }
  }

 private:
  [[nodiscard]] static Point quarter(const Point& z, bool back) { return times_i(back ? -z : z); }

  // The lemma counts 6 for all the sums, of which y + z and y - z have had one.
  static void finish_three(Point& x, Point& sum, Point& difference, bool back) {
    const Point middle = plus_times(x, sum, -0.5, 0);
    const Point turned = quarter(difference, back);
    x = x + sum;
    sum = plus_times(middle, turned, std::sqrt(3.0) / 2, 5);
    difference = plus_times(middle, -turned, std::sqrt(3.0) / 2, 5);
  }

  // An eighth of a turn rounds a sum, 1 / sqrt(2), and a product, before the stage's own sum.
  void finish_eight(Points& z) const {
    const Points was = z;
    const Point first = was[5] + quarter(was[5], inverse_);
    const Point third = quarter(was[7], inverse_) - was[7];
    for (const auto& [at, sign] : {std::pair{0U, 1.0}, std::pair{4U, -1.0}}) {
      z[at] = plus_times(was[0], was[1], sign, 1);
      z[at + 1] = plus_times(was[4], first, sign * std::sqrt(0.5), 3);
      z[at + 2] = plus_times(was[2], quarter(was[3], inverse_), sign, 1);
      z[at + 3] = plus_times(was[6], third, sign * std::sqrt(0.5), 3);
    }
  }

  const Constants& constants_;
  bool inverse_;
};

// The transforms of one ring of docs/internals/twin.md.
class Ring {
 public:
  Ring(int ring, const TwinPlan& plan, int digit_bits, bool fused)
      : ring_(ring),
        plan_(plan),
        points_(points_of(plan)),
        bits_(digit_bits),
        constants_(external(), fused) {}

  [[nodiscard]] Factor spectrum(const Digits& digits) const {
    Points z;
    for (int j = 0; j < points_; ++j) {
      z.push_back({{std::ldexp(digits[index(j)], -bits_)},
                   {std::ldexp(digits[index(j + points_)], -bits_)}});
    }
    in_groups(z, points_ / plan_.columns, plan_.columns,
              [&](Points& column, int) { column = constants_.forward(column, plan_.lanes); });
    tail(z, false);
    return {z, std::sqrt((2 + ring_) * points_) * twin_margins(plan_, bits_).digit};
  }

  // Lemmas 5, 8 and 9, for a sum of products of spectra.
  Digits digits_of(std::initializer_list<std::pair<const Factor&, const Factor&>> terms) {
    lemmas::Sum sum(index(points_));
    for (const auto& [x, y] : terms) sum.add(x, y);
    Points z = sum.points;
    tail(z, true);
    const int runs = points_ / plan_.columns;
    in_groups(z, runs, plan_.columns,
              [&](Points& column, int) { column = constants_.inverse(column, plan_.lanes); });
    Digits digits(index(2 * points_));
    Digits carries(index(2 * runs));
    double error = 0;
    for (int j = 0; j < points_; ++j) {
      const int run = j / plan_.columns;
      const auto values =
          constants_.rounded(z[index(j)], runs, run, {bits_, points_, ring_ == 1}, bits_, error);
      for (const int part : {0, 1}) {
        digits[index(j + part * points_)] = lemmas::take_digit(
            values.at(index(part)), carries[index(run + part * runs)], bits_, true);
      }
    }
    for (int run = 0; run < 2 * runs; ++run) {
      long carry = run == 0 ? -carries.back() : carries[index(run - 1)];
      if (ring_ == 1 && run == runs) carry += carries.back();
      long* first = &digits[index(run * plan_.columns)];
      first[0] = lemmas::take_digit(first[0], carry, bits_, true);
      first[1] += carry;
    }
    bound = std::max(bound, 1.001 * 2 / std::sqrt(3) * (sum.error + error * sum.size) * 0x1p-53);
    return digits;
  }

  double bound = 0;  ///< The left side of theorem 4, for the worst step so far

 private:
  [[nodiscard]] Polynomial external() const {
    const std::size_t half = index(points_ % 3 == 0 ? points_ / 3 : points_);
    Polynomial e(2 * half + 1);
    e.front() = e.back() = 1;
    e[half] = -ring_;
    return e;
  }

  // Calls change(group, block) for each group of `count` points that are `step` apart.
  template <class Change>
  void in_groups(Points& z, int count, int step, Change change) const {
    for (int first = 0; first < points_; ++first) {
      if (first % (count * step) >= step) continue;
      Points group;
      for (int k = 0; k < count; ++k) group.push_back(z[index(first + k * step)]);
      change(group, first / (count * step));
      for (int k = 0; k < count; ++k) z[index(first + k * step)] = group[index(k)];
    }
  }

  void tail(Points& z, bool inverse) const {
    std::vector<int> radices = tail_radices(plan_);
    if (inverse) std::ranges::reverse(radices);
    int size = inverse ? 1 : plan_.columns;
    for (const int radix : radices) {
      if (inverse) size *= radix;
      const int stage = std::countr_zero(index(points_ / size));
      in_groups(z, radix, size / radix, [&](Points& group, int block) {
        std::vector<Constants::Twiddle> w(index(radix));
        if (inverse) Butterfly(constants_, true)(group, w);
        for (int k = 1; k < radix; ++k) {
          const auto [own, other] = constants_.roots().twiddle(stage, block, radix, k);
          w[index(k)] = Constants::twiddle({own, inverse ? -other : other});
          if (inverse) group[index(k)] = constants_.turned(group[index(k)], w[index(k)]);
        }
        if (!inverse) Butterfly(constants_, false)(group, w);
      });
      if (!inverse) size /= radix;
    }
  }

  int ring_;
  TwinPlan plan_;
  int points_;
  int bits_;
  Constants constants_;
};

// As the kernels hold a number
detail::Buffer stored(const Digits& digits, const TwinPlan& plan, int digit_bits) {
  detail::Buffer words(digits.size());
  for (int j = 0; j < std::ssize(digits); ++j) {
    const int run = j % points_of(plan) / plan.columns;
    const int vector =
        2 * (run / plan.lanes * plan.columns + j % plan.columns) + j / points_of(plan);
    words.data()[vector * plan.lanes + run % plan.lanes] =
        std::bit_cast<detail::Word>(std::ldexp(digits[index(j)], -digit_bits));
  }
  return words;
}

// The roundings do not depend on n and -1/n being what they should, so any digits stand for them.
void trace_kernel(const detail::TwinKernels& kernels, int points) {
  constexpr int kBits = 17;
  const TwinPlan plan = twin_plan(points, kernels);
  std::mt19937 random(1);
  std::array<Digits, 4> numbers;
  for (Digits& digits : numbers) {
    for (int j = 0; j < 2 * points; ++j)
      digits.push_back(static_cast<long>(random() >> 15) - 65536);
  }
  const Digits& a = numbers[0];
  const Digits& b = numbers[1];
  Ring first(0, plan, kBits, kernels.fused);
  Ring second(1, plan, kBits, kernels.fused);
  const auto rings = twin_rings(plan, kBits, kernels.fused);

  enum class Step { product, square, prepared };
  for (const Step step : {Step::product, Step::square, Step::prepared}) {
    const Digits& y = step == Step::square ? a : b;
    const auto times = [&](const Digits& u, const Digits& v) {
      return first.digits_of({{first.spectrum(u), first.spectrum(v)}});
    };
    const Digits q =
        step == Step::prepared ? times(a, times(y, numbers[2])) : times(times(a, y), numbers[2]);
    const Digits result = second.digits_of({{second.spectrum(q), second.spectrum(numbers[3])},
                                            {second.spectrum(a), second.spectrum(y)}});
    const auto counted = trace::take_roundings();
    EXPECT_EQ(std::ssize(counted), 3 * 2 * points);

    detail::Buffer inverse = stored(numbers[2], plan, kBits);
    detail::Buffer modulus = stored(numbers[3], plan, kBits);
    const detail::TwinSystem system{plan,           kBits,          {rings[0], rings[1]},
                                    inverse.data(), modulus.data(), nullptr};
    kernels.spectrum(inverse.data(), inverse.data(), 0, system);
    kernels.spectrum(modulus.data(), modulus.data(), 1, system);
    detail::Buffer r = stored(a, plan, kBits);
    const detail::Buffer other = stored(b, plan, kBits);
    detail::Buffer factor(index(4 * points));
    if (step == Step::product) kernels.mul(r.data(), r.data(), other.data(), system);
    if (step == Step::square) kernels.sqr(r.data(), r.data(), system);
    if (step == Step::prepared) {
      kernels.prepare(factor.data(), other.data(), system);
      kernels.mul_prepared(r.data(), r.data(), factor.data(), system);
    }
    // A digit of zero may have either sign.
    EXPECT_TRUE(std::equal(r.data(), r.data() + 2 * points, stored(result, plan, kBits).data(),
                           [](detail::Word u, detail::Word v) {
                             return std::bit_cast<double>(u) == std::bit_cast<double>(v);
                           }));
    EXPECT_TRUE(trace::take_roundings() == counted)
        << "The kernel's operations are not those of the proof, in step " << static_cast<int>(step);
  }
  const double predicate = twin_margins(plan, kBits).error;
  EXPECT_LT(first.bound, second.bound);
  EXPECT_LE(second.bound, predicate);
  EXPECT_GT(second.bound, 0.999 * predicate);
}

// Longer transforms only repeat the passes of radix 4 that two lanes take here.
TEST(Tracing, EveryTwinLayerIsTheProofs) {
  for (const detail::TwinKernels* kernels : {PMNS_TRACED_KERNELS(kTwinKernels)}) {
    for (const int points : detail::kTwinPoints) {
      if (points > (kernels->lanes == 8 ? 512 : 256)) break;
      SCOPED_TRACE(testing::Message() << kernels->lanes << " lanes, " << points << " points");
      trace_kernel(*kernels, points);
    }
  }
}

}  // namespace
}  // namespace pmns::test
