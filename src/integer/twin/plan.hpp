// The sizes of the twin method's transforms, their bounds, and the twiddles that all fields of one
// size and digit share.
#pragma once

#include "fft/tables.hpp"
#include "integer/twin/kernels.hpp"

namespace pmns::detail {

/// The values of P: the powers of two, and between them three times a power of two.
inline constexpr std::array kTwinPoints = {32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024};

TwinPlan twin_plan(int points, const TwinKernels& kernels);

inline int points_of(const TwinPlan& plan) { return plan.head * plan.columns * plan.lanes; }

/// Visits the word of each digit, from the lowest.
template <class Visit>
void each_place(const TwinPlan plan, Visit visit) {
  const int vector = 2 * plan.lanes;
  for (const int part : {0, plan.lanes}) {
    for (int row = 0; row < plan.head; ++row) {
      for (int lane = 0; lane < plan.lanes; ++lane) {
        const int first = row * plan.columns * vector + part + lane;
        for (int column = 0; column < plan.columns; ++column) visit(first + column * vector);
      }
    }
  }
}

/// The radices of the layers that follow the head, in order.
std::vector<int> tail_radices(const TwinPlan& plan);

/// Made on first use, and kept for the life of the process.
std::array<TwinRing, 2> twin_rings(const TwinPlan& plan, int digit_bits, bool fused);

inline constexpr int kMinTwinDigitBits = 13;
inline constexpr int kMaxTwinDigitBits = 22;

/// R has at least this many more bits than n.
inline constexpr int kTwinSpareBits = 10;

/// The worst cases of one plan and digit size, for any modulus and operands.
struct TwinMargins {
  double digit;      ///< D, which bounds every digit
  double error;      ///< of a value that is rounded
  double rounded;    ///< the largest such value
  bool carries_fit;  ///< Operands within D give results within D.

  [[nodiscard]] bool exact() const { return carries_fit && error < 0.5 && rounded < 0x1p50; }
};

/// The predicate that docs/internals/twin.md proves.
TwinMargins twin_margins(const TwinPlan& plan, int digit_bits);

/// The largest magnitude of an operand, where R has `spare_bits` more bits than n.
int twin_max_magnitude(int spare_bits);

}  // namespace pmns::detail
