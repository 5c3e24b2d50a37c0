// What the exact reduction of red64/nearest_kernels.cpp is given.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

inline constexpr int kMaxNearestDegree = 2 * kLine;

struct alignas(64) NearestSystem {
  struct Row {
    Word inverse[kMaxNearestDegree];  ///< of G^-1 * 2^(32 + shift), rounded
    Word basis[kMaxNearestDegree];    ///< of G
    Word high[kMaxNearestDegree];     ///< (basis + 2^31) / 2^32, rounded down
  };
  Row rows[kMaxNearestDegree];
  int n;
  int shift;
  int stride;  ///< of an element
};

struct NearestKernels {
  /// r = a - k * G, from |a| <= 2 alpha to |r| < rho. r may be a.
  using Reduce = void (*)(Word* r, const Word* a, const void* system);
  Reduce (*for_degree)(int n);
};

PMNS_PER_TARGET(NearestKernels, kNearestKernels)

}  // namespace pmns::detail
