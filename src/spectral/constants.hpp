// The polynomials by which the spectral method multiplies the low digits of a product.
#pragma once
#include <pmns/parameters.hpp>
#include <vector>

namespace pmns::detail {

/// numerator / 2^shift
struct ConstantPlane {
  Polynomial numerator;
  int shift = 0;
};

/// With R the radix and h = phi_digits, K[k] stands for R^(k - h + 2). See docs/spectral.md.
struct SpectralConstants {
  explicit SpectralConstants(const System& system);

  std::vector<Polynomial> k;  ///< the h - 2 that are not just a power of R
  /// h rows: the two digits of -K[k] / M mod R^2.
  std::vector<std::vector<ConstantPlane>> quotient_rows;
  /// h rows: the planes of K[k] / R^2 for k below h - 2, of M / R^2, and of M / R.
  std::vector<std::vector<ConstantPlane>> reduction_rows;
};

}  // namespace pmns::detail
