// The two fields that hold one element in each vector lane. Neither is a PMNS: both use
// Montgomery's reduction, with the radix R = 2^(digits * bits). docs/curves.md has the bounds.
#pragma once
#include "curves/kernels.hpp"
#include "simd/ifma_targets.hpp"

namespace pmns::detail {
namespace curves {

inline constexpr int kIfmaBits = 52;
inline constexpr int kIfmaSizes[] = {5, 6, 8, 11};
inline constexpr int kMaxIfmaSize = 11;

struct IfmaModulus {
  std::uint64_t inverse;  ///< -1/p mod 2^52
  std::uint64_t digits[kMaxIfmaSize];
  std::uint64_t multiples[kMaxSubtracted + 1][kMaxIfmaSize];  ///< 2p times the index
};

inline constexpr int kDoubleBits = 24;
inline constexpr int kDoubleSizes[] = {12, 16, 18, 24};
inline constexpr int kMaxDoubleSize = 24;

/// The balanced digits of m + 1, where m is the least multiple of p that is -1 modulo 2^24.
struct DoubleModulus {
  double digits[kMaxDoubleSize];
};

}  // namespace curves

PMNS_PER_IFMA_TARGET(curves::Kernels, kCurveIfmaKernels)
PMNS_PER_TARGET(curves::Kernels, kCurveDoubleKernels)

}  // namespace pmns::detail
