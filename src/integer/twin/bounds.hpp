// The predicate that docs/twin.md proves.
#pragma once
#include "integer/twin/kernels.hpp"

namespace pmns::detail {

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

TwinMargins twin_margins(const TwinPlan& plan, int digit_bits);

/// The largest magnitude of an operand, where R has `spare_bits` more bits than n.
int twin_max_magnitude(int spare_bits);

}  // namespace pmns::detail
