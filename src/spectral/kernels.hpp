// What the spectral method hands to its kernels.
#pragma once
#include "parallel/job.hpp"

namespace pmns::detail {

inline constexpr int kMinDigits = 3;
inline constexpr int kMaxDigits = 12;
inline constexpr int kMinDigitBits = 13;
inline constexpr int kMaxDigitBits = 22;
/// A job's scratch, in planes of n words for each digit: two for A * B, and one each for A and B.
inline constexpr int kScratchPlanes = 4;

/// Tables hold complex vectors: the real parts of all the lanes, then the imaginary parts.
struct SpectralSystem {
  int n;
  int digits;           ///< s
  int digit_bits;       ///< b
  int phi_digits;       ///< h
  const Word* forward;  ///< the two tables of fft/tables.hpp
  const Word* inverse;
  // The rows are stored times the radix, since the digits that multiply them are held over it.
  const Word* quotient_rows;  ///< by vector: two planes for each low digit
  const Word*
      reduction_rows;   ///< by vector: digits - 2 planes for each row, and one more at the end
  double* worst_error;  ///< If set, raised to the largest distance that any rounding has to cover.
};

struct SpectralKernels {
  int lanes;
  bool fused;  ///< `mul_add` rounds once.
  /// Null if there is no kernel for this n.
  decltype(Job::run) (*multiplier)(int n);
  /// The spectra of b's digits.
  void (*prepare)(Word* spectra, const Word* b, const SpectralSystem& system);
};

PMNS_PER_TARGET(SpectralKernels, kSpectralKernels)

}  // namespace pmns::detail
