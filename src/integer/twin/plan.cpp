#include "integer/twin/plan.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>

#include "integer/twin/bounds.hpp"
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

struct Tables {
  RingTables first;
  RingTables second;
};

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

// No lock, so that a fork cannot leave one held. Of two threads that race, one drops its tables.
std::array<TwinRing, 2> twin_rings(const TwinPlan& plan, int digit_bits, bool fused) {
  // The targets have 2 lanes without FMA, and 2, 4 or 8 with it.
  using ByDigit = std::array<std::atomic<const Tables*>, kMaxTwinDigitBits - kMinTwinDigitBits + 1>;
  static std::array<std::array<ByDigit, 4>, kTwinPoints.size()> kept;
  const auto size = std::ranges::find(kTwinPoints, points_of(plan)) - kTwinPoints.begin();
  auto& slot = kept.at(static_cast<std::size_t>(size))
                   .at(index(fused ? 1 + plan.lanes / 4 : 0))
                   .at(index(digit_bits - kMinTwinDigitBits));
  const Tables* tables = slot.load();
  if (tables == nullptr) {
    auto made = std::make_unique<const Tables>(
        Tables{{0, plan, digit_bits, fused}, {1, plan, digit_bits, fused}});
    if (slot.compare_exchange_strong(tables, made.get())) tables = made.release();
  }
  return {tables->first.view(), tables->second.view()};
}

}  // namespace pmns::detail
