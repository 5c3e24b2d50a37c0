// The transform that splits X^(n/2) - t into linear factors, and its inverse.
// docs/spectral.md bounds their rounding errors, operation by operation: change both or neither.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

struct __attribute__((may_alias)) Complex {
  Reals re;
  Reals im;
};

PMNS_INLINE Complex operator+(const Complex& a, const Complex& b) {
  return {a.re + b.re, a.im + b.im};
}

PMNS_INLINE Complex operator-(const Complex& a, const Complex& b) {
  return {a.re - b.re, a.im - b.im};
}

PMNS_INLINE Complex operator*(const Complex& a, const Complex& b) {
  return {mul_sub(a.im, b.im, a.re * b.re), mul_add(a.im, b.re, a.re * b.im)};
}

PMNS_INLINE void add_product(Complex& sum, const Complex& a, const Complex& b) {
  sum.re = mul_sub(a.im, b.im, mul_add(a.re, b.re, sum.re));
  sum.im = mul_add(a.im, b.re, mul_add(a.re, b.im, sum.im));
}

PMNS_INLINE Complex held(const Complex& a) { return {held(a.re), held(a.im)}; }

/// Batch planes of Vectors complex vectors, transformed side by side to hide latency.
template <int Vectors, int Batch>
struct Planes {
  Complex at[static_cast<std::size_t>(Batch)][static_cast<std::size_t>(Vectors)];

  template <class Visit>
  PMNS_INLINE void each(Visit visit) {
    PMNS_UNROLL
    for (int plane = 0; plane < Batch; ++plane) {
      PMNS_UNROLL
      for (int i = 0; i < Vectors; ++i) visit(at[plane][i], plane, i);
    }
  }

  PMNS_INLINE void forward(const Complex* twiddles) { stages<false, 0, 0, Vectors>(twiddles); }
  /// Leaves Vectors * kLanes times the coefficients.
  PMNS_INLINE void inverse(const Complex* twiddles) { stages<true, 0, 0, Vectors>(twiddles); }

 private:
  static constexpr int kPoints = Vectors * kLanes;

  // Every stage from Stage on, for Count vectors. Depth first until they fit in the registers.
  template <bool Inverse, int Stage, int First, int Count>
  PMNS_INLINE void stages(const Complex* twiddles) {
    if constexpr (kPoints >> Stage > 1) {
      if constexpr (!Inverse) butterflies<false, Stage, First, Count>(twiddles);
      if constexpr (Count > 2 && 4 * Batch * Count > kRegisters) {
        stages<Inverse, Stage + 1, First, Count / 2>(twiddles);
        stages<Inverse, Stage + 1, First + Count / 2, Count / 2>(twiddles);
      } else {
        stages<Inverse, Stage + 1, First, Count>(twiddles);
      }
      if constexpr (Inverse) butterflies<true, Stage, First, Count>(twiddles);
    }
  }

  template <bool Inverse, int Stage, int First, int Count>
  PMNS_INLINE void butterflies(const Complex* twiddles) {
    constexpr int kDistance = kPoints >> (Stage + 1);
    constexpr int kStep = kDistance > kLanes ? kDistance / kLanes : 1;
    PMNS_UNROLL
    for (int block = First; block < First + Count; block += 2 * kStep) {
      const Complex w = held(twiddles[(Stage * Vectors + block) / 2]);
      PMNS_UNROLL
      for (int i = block; i < block + kStep; ++i) {
        PMNS_UNROLL
        for (auto& plane : at) butterfly<Inverse, kDistance>(plane[i], plane[i + kStep], w);
      }
    }
  }

  template <bool Inverse, int Distance>
  static PMNS_INLINE void butterfly(Complex& x, Complex& y, const Complex& w) {
    if constexpr (Inverse) {
      const Complex difference = x - y;
      x = x + y;
      y = difference * w;
    }
    if constexpr (Distance < kLanes) {
      swap_lanes<Distance>(x.re, y.re);
      swap_lanes<Distance>(x.im, y.im);
    }
    if constexpr (!Inverse) {
      const Complex turned = y * w;
      y = x - turned;
      x = x + turned;
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
