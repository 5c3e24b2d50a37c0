// What the kernel of red64/halves.hpp is given.
#pragma once
#include "backend/direct.hpp"

namespace pmns::detail {

/// Below these the scalar kernel is faster, and above them that of red64/short.hpp.
inline constexpr int kMinHalvesDegree = 5;
inline constexpr int kMaxHalvesDegree = 13;

/// Where a word is cut: x = high * 2^cut + low, with low centred.
inline constexpr int kOperandCut = 30;
inline constexpr int kBasisCut = 29;

struct alignas(64) HalvesSystem {
  static constexpr int kColumns = 2 * kLine;

  struct Row {
    Word inverse[kColumns];  ///< of -G^-1 (mod 2^64)
    Word high[kColumns];     ///< of G
    Word low[kColumns];
  };
  Row rows[kMaxHalvesDegree];
  Word bias[kColumns];  ///< (2^31 * the sum of a column of G + 2^63) / 2^32, rounded down
  Word last_inverse[kMaxHalvesDegree];  ///< Column n - 1
  Word last_basis[kMaxHalvesDegree];
  Word lambda;
};

struct HalvesKernels {
  /// Null where another kernel is faster. `rotations`: the rows of G are those of one polynomial.
  DirectKernels (*for_degree)(int n, bool rotations);
};

PMNS_PER_TARGET(HalvesKernels, kHalvesKernels)

}  // namespace pmns::detail
