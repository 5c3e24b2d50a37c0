#include "integer/twin/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "fft/errors.hpp"
#include "integer/twin/plan.hpp"

namespace pmns::detail {
namespace {

constexpr double kUnembeddingNorm = 1.1548;  // g of ring 1, which is 2 / sqrt(3), rounded up

// Step 3, whose bounds are above those of steps 1 and 2, for digits within `digit`.
ProductSum last_step(const TwinPlan& plan, double digit, double tau) {
  const double squared_norm = 3 * points_of(plan) * digit * digit;
  ProductSum sum;
  for (int term = 0; term < 2; ++term) sum.add(squared_norm, 2 * (kEmbeddingError + tau));
  return sum;
}

}  // namespace

TwinMargins twin_margins(const TwinPlan& plan, int digit_bits) {
  double tau = transform_error(plan.head * plan.lanes, plan.lanes);
  for (const int radix : tail_radices(plan)) tau += butterfly_error(radix);
  const double radix = std::ldexp(1, digit_bits);
  const double scale = kSlack * kUnembeddingNorm;

  // Lemma 9 gives D from a digit that is assumed to be larger, which must then be so.
  const double assumed = radix * 9 / 16;
  const double carry = scale * last_step(plan, assumed, tau).size / (radix - 1) + 1;
  const double digit = radix / 2 + std::ceil(2 * carry / radix) + 1;

  const ProductSum sum = last_step(plan, digit, tau);
  return {.digit = digit,
          .error = scale * (sum.error + (tau + kUnembeddingError) * sum.size) * kUnitRoundoff,
          .rounded = scale * sum.size,
          .carries_fit = digit <= assumed};
}

// Theorem 3 needs 4 m^2 n <= R. Past 64 additions, their one reduction no longer shows.
int twin_max_magnitude(int spare_bits) { return 1 << std::min((spare_bits - 2) / 2, 6); }

}  // namespace pmns::detail
