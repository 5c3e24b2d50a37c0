// What the one-word kernels are given, and their tables for each target.
#pragma once
#include "backend/direct.hpp"
#include "simd/word.hpp"
#include "toeplitz/kernels.hpp"

namespace pmns::detail {

inline constexpr double kRemainderModulus = 65535;
inline constexpr double kMaxRemainder = 3 * 65536;

PMNS_PER_TARGET(WordKernels, kOneWordKernels)

/// Below these the scalar kernel is faster, and above them that of red64/short.hpp.
inline constexpr int kMinHalvesDegree = 5;
inline constexpr int kMaxHalvesDegree = 13;

/// Where a word is cut: x = high * 2^cut + low, with low centred.
inline constexpr int kOperandCut = 30;
inline constexpr int kBasisCut = 29;

/// For red64/halves.hpp.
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

inline constexpr int kMaxNearestDegree = 2 * kLine;

/// For the exact reduction of red64/nearest_kernels.cpp.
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
