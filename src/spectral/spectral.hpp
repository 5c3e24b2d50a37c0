// The spectral method outside its kernels: its bounds, its constants and its costs.
#pragma once

#include "pmns/method.hpp"
#include "simd/word.hpp"
#include "spectral/kernels.hpp"

namespace pmns::detail {

/// Whether n is 32, 64 or 128, and E = X^n + a X^(n/2) + c with a^2 < 4c <= 2^12.
bool suits_spectral(const Polynomial& external);

/// The factor by which such an E multiplies the rounding error.
double error_factor(const Polynomial& external);

/// The predicate that docs/internals/spectral.md proves.
Bounds spectral_bounds(const System& system);

/// numerator / 2^shift
struct ConstantPlane {
  Polynomial numerator;
  int shift = 0;
};

/// The polynomials that multiply the low digits of a product. With R the radix and h = phi_digits,
/// K[k] stands for R^(k - h + 2). See docs/internals/spectral.md.
struct SpectralConstants {
  explicit SpectralConstants(const System& system);

  std::vector<Polynomial> k;  ///< the h - 2 that are not just a power of R
  /// h rows: the two digits of -K[k] / M mod R^2.
  std::vector<std::vector<ConstantPlane>> quotient_rows;
  /// h rows: the planes of K[k] / R^2 for k below h - 2, of M / R^2, and of M / R.
  std::vector<std::vector<ConstantPlane>> reduction_rows;
};

/// The vector operations of the kernels, by which shapes and windows are chosen.
/// `scripts/count-operations` gives the true count of a system.
struct Operations {
  double product;
  double square;
  double preparation;  ///< of one operand, which a product with a prepared factor saves
};

inline Operations count_operations(int n, const Shape& shape) {
  const int s = shape.digits;
  const int h = shape.phi_digits;
  const double vectors = n / (2.0 * kLine);  // in a plane: n / 2 complex numbers

  // The rest are for each complex vector. A stage takes 3 operations, and the 3 stages within a
  // vector take 2 shuffles more.
  const double transform = 3 * std::log2(n / 2) + 6;
  const double forward = transform + 2;  // with the embedding, and for an operand the conversion
  const double inverse = transform + 8;  // with the unembedding and the carries
  const double term = 4;                 // of a sum of complex products

  // Steps 2, and 4 with 5, of docs/internals/spectral.md have s^2 and s h terms.
  const double product =
      vectors * ((2 * s + h + 2) * forward + (s + h + 1) * inverse + term * (s * s + s * h));
  const double preparation = vectors * s * forward;
  // A square leaves out the terms above the diagonal, and doubles 2s - 1 sums.
  const double spared = vectors * (term * s * (s - 1) / 2 - 2 * (2 * s - 1));
  return {product, product - preparation - spared, preparation};
}

/// The method's engine on any build of its kernels, such as the one that the tests trace.
std::unique_ptr<Engine> make_spectral_engine(const System& system, const SpectralKernels& kernels,
                                             const BackendOptions& options);

}  // namespace pmns::detail
