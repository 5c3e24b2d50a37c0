// The unrolled kernels that a curve's PMNS runs on.
#pragma once
#include <memory>
#include <pmns/parameters.hpp>

#include "planes/direct.hpp"
#include "simd/features.hpp"

namespace pmns::detail::curves {

/// With this n and E = X^n - lambda, an element has no padding.
inline constexpr int kShortDegree = 5;

template <int Size>
void combine_words(Word* r, const Word* a, const Word* b, bool subtract) {
  for (int i = 0; i < Size; ++i) r[i] = subtract ? a[i] - b[i] : a[i] + b[i];
}

struct PmnsProducts {
  DirectKernels kernels;
  std::shared_ptr<const void> system;
  int words;  ///< of an element, with its padding of zeros
};

/// For a red64 or toeplitz system with n of at most kMaxScalarDegree.
PmnsProducts pmns_products(const System& system, const Features& features);

}  // namespace pmns::detail::curves
