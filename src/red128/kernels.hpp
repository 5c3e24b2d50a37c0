#pragma once
#include "toeplitz/kernels.hpp"

namespace pmns::detail {

inline constexpr int kLimbBits = 26;
inline constexpr int kLimbCount = 5;

PMNS_PER_TARGET(WordKernels, kTwoWordKernels)

}  // namespace pmns::detail
