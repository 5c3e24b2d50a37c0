#include "integer/twin/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fft/errors.hpp"
#include "parallel/batch.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

// The roots of ring 0 or 1, down to the factors that radix 3 splits, if it does.
Roots roots_of(int ring, int points, bool fused) {
  const std::size_t factors = index(points % 3 == 0 ? points / 3 : points);
  Polynomial external(2 * factors + 1);
  external.front() = external.back() = 1;
  external[factors] = -ring;
  return {external, fused};
}

class RingTables {
 public:
  // A product of two numbers is held over X^2, and its digits over X. In ring 1, R is t.
  RingTables(int ring, const TwinPlan& plan, int digit_bits, bool fused)
      : RingTables(roots_of(ring, points_of(plan), fused), plan,
                   {.shift = digit_bits, .divisor = points_of(plan), .over_t = ring == 1}) {}

  [[nodiscard]] TwinRing view() const {
    return {head_.forward.data(), head_.inverse.data(), tail_.data()};
  }

 private:
  RingTables(const Roots& roots, const TwinPlan& plan, const Roots::Scaling& scaling)
      : head_(roots, plan.head * plan.lanes, plan.lanes, scaling),
        tail_(index(plan.head * (plan.columns - 1)), index(plan.lanes)) {
    std::size_t vector = 0;
    int blocks = 1;  // in each row
    for (const int radix : tail_radices(plan)) {
      const int stage = std::countr_zero(index(plan.head * plan.lanes * blocks));
      for (int block = 0; block < plan.head * blocks; ++block) {
        for (int power = 1; power < radix; ++power, ++vector) {
          for (int lane = 0; lane < plan.lanes; ++lane) {
            const int row_factor = head_.factor_at[index(block / blocks * plan.lanes + lane)];
            tail_.set(vector, index(lane),
                      roots.twiddle(stage, row_factor * blocks + block % blocks, radix, power));
          }
        }
      }
      blocks *= radix;
    }
  }

  TransformTables head_;
  ComplexTable tail_;
};

constexpr double kUnembeddingNorm = 1.1548;  // g of ring 1, which is 2 / sqrt(3), rounded up

// Step 3, whose bounds are above those of steps 1 and 2, for digits within `digit`.
ProductSum last_step(const TwinPlan& plan, double digit, double tau) {
  const double squared_norm = 3 * points_of(plan) * digit * digit;
  ProductSum sum;
  for (int term = 0; term < 2; ++term) sum.add(squared_norm, 2 * (kEmbeddingError + tau));
  return sum;
}

}  // namespace

// A row needs two columns, for the two digits that take a lane's last carry.
TwinPlan twin_plan(int points, const TwinKernels& kernels) {
  const int vectors = points / kernels.lanes;
  const int head = vectors >= 8 ? 4 : 2;
  TwinPlan plan{kernels.lanes, head, vectors / head, 0, vectors / head};
  for (; plan.leaf > kernels.widest_leaf; plan.leaf /= 4) ++plan.middles;
  return plan;
}

std::vector<int> tail_radices(const TwinPlan& plan) {
  std::vector<int> radices(index(plan.middles), 4);
  radices.push_back(plan.leaf);
  return radices;
}

namespace {

// Never freed, since other threads may multiply while the process exits.
const auto* kept_rings() {
  // The targets have 2 lanes without FMA, and 2, 4 or 8 with it.
  using Kept = Lazy<RingTables>[kMaxTwinDigitBits - kMinTwinDigitBits + 1][2];
  static const auto* kept = new Kept[kTwinPoints.size()][4];
  return kept;
}

// A fork during the first call would leave the child waiting for it for ever.
[[maybe_unused]] const void* const kKeptFromLoad = kept_rings();

}  // namespace

std::array<TwinRing, 2> twin_rings(const TwinPlan& plan, int digit_bits, bool fused) {
  const auto* kept = kept_rings();
  const auto size = std::ranges::find(kTwinPoints, points_of(plan)) - kTwinPoints.begin();
  const auto& rings = kept[size][fused ? 1 + plan.lanes / 4 : 0][digit_bits - kMinTwinDigitBits];
  return {rings[0].get(0, plan, digit_bits, fused).view(),
          rings[1].get(1, plan, digit_bits, fused).view()};
}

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
