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
  int digits;      ///< s
  int digit_bits;  ///< b
  int phi_digits;  ///< h
  /// With E = (X^(n/2) - t)(X^(n/2) - conj t), coefficients j and j + n/2 are one complex number.
  double t_real;
  double t_imaginary;
  double shear;          ///< -Re t / Im t
  double low_scale;      ///< 2 / n
  double high_scale;     ///< 2 / (n Im t)
  const Word* twiddles;  ///< by stage, then by block of vectors
  const Word* inverse_twiddles;
  const Word* quotient_rows;  ///< by vector: two planes for each low digit
  const Word*
      reduction_rows;   ///< by vector: digits - 2 planes for each row, and one more at the end
  double* worst_error;  ///< If set, raised to the largest distance that any rounding has to cover.
};

struct SpectralKernels {
  int lanes;
  /// Null if there is no kernel for this n.
  decltype(Job::run) (*multiplier)(int n);
  /// The spectra of b's digits.
  void (*prepare)(Word* spectra, const Word* b, const SpectralSystem& system);
};

PMNS_PER_TARGET(SpectralKernels, kSpectralKernels)

}  // namespace pmns::detail
