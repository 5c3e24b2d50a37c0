#pragma once
#include "toeplitz/kernels.hpp"

namespace pmns::detail {

inline constexpr double kResidueModulus = 65535;
inline constexpr double kMaxResidue = 3 * 65536;

PMNS_PER_TARGET(WordKernels, kOneWordKernels)

}  // namespace pmns::detail
