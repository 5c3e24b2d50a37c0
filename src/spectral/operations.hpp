// The vector operations of the spectral kernels, by which shapes and windows are chosen.
// `scripts/count-operations` gives the true count of a system.
#pragma once
#include <cmath>
#include <pmns/parameters.hpp>

#include "simd/word.hpp"

namespace pmns::detail {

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

  // Steps 2, and 4 with 5, of docs/spectral.md have s^2 and s h terms.
  const double product =
      vectors * ((2 * s + h + 2) * forward + (s + h + 1) * inverse + term * (s * s + s * h));
  const double preparation = vectors * s * forward;
  // A square leaves out the terms above the diagonal, and doubles 2s - 1 sums.
  const double spared = vectors * (term * s * (s - 1) / 2 - 2 * (2 * s - 1));
  return {product, product - preparation - spared, preparation};
}

}  // namespace pmns::detail
