// The lemmas of docs/internals/spectral.md, as numbers. Errors are counted in unit roundoffs.
#pragma once
#include "fft/stages.hpp"

namespace pmns::detail {

inline constexpr double kUnitRoundoff = 0x1p-53;
/// Covers the terms of second order, the constants' own precision, and a predicate's own rounding.
inline constexpr double kSlack = 1.001;

inline constexpr double kConstantError = 1;                                  // lemma 2
inline constexpr double kProductError = 1.4143;                              // lemma 2
inline constexpr double kTwiddleError = kConstantError + kProductError + 1;  // lemma 2
/// What the maps, which take the place of one layer's twiddles, add to tau or take from it.
inline constexpr double kEmbeddingError = 2 * kProductError + 1 - kTwiddleError;  // lemma 3
inline constexpr double kUnembeddingError = 3 - kTwiddleError;                    // lemma 6

/// What one layer of butterflies adds to tau (lemmas 3 and 5, and lemma 7 of
/// docs/internals/twin.md).
constexpr double butterfly_error(int radix) {
  return kTwiddleError + (radix == 2 ? 1 : radix == 4 ? 2 : radix == 6 ? 7 : 6);
}

/// tau, for the transform of `Planes` on this many points, and for its inverse.
constexpr double transform_error(int points, int lanes) {
  double error = 0;
  for (int distance = points / 2; distance > 0;) {
    const int radix = radix_of(false, points / lanes, distance);
    error += butterfly_error(radix);
    distance /= radix;
  }
  return error;
}

/// A sum of products of spectra, term by term in the kernel's order (lemma 4).
struct ProductSum {
  double size = 0;
  double error = 0;

  /// `term` is the product of the factors' norms, and `factor_error` the sum of their errors.
  constexpr void add(double term, double factor_error) {
    size += term;
    error += term * (factor_error + kProductError) + 2 * size;
  }
};

}  // namespace pmns::detail
