// The transform that splits X^(n/2) - t into linear factors, and its inverse.
// docs/spectral.md bounds their rounding errors, operation by operation: change both or neither.
#pragma once
#include "simd/lanes.hpp"
#include "spectral/kernels.hpp"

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
    constexpr int kDistance = kPoints >> (Stage + 1);
    if constexpr (kDistance > 0) {
      constexpr int kRadix = radix_of(Vectors, kDistance);
      constexpr int kNext = Stage + kRadix / 2;
      const Complex* mine = twiddles + Stage * Vectors / 2;
      if constexpr (!Inverse) butterflies<false, kRadix, kDistance, First, Count>(mine);
      if constexpr (Count > 4) {
        constexpr int kPart = Count == 8 ? 4 : Count / 4;
        stages<Inverse, kNext, First, kPart>(twiddles);
        stages<Inverse, kNext, First + kPart, kPart>(twiddles);
        if constexpr (Count > 8) {
          stages<Inverse, kNext, First + 2 * kPart, kPart>(twiddles);
          stages<Inverse, kNext, First + 3 * kPart, kPart>(twiddles);
        }
      } else {
        stages<Inverse, kNext, First, Count>(twiddles);
      }
      if constexpr (Inverse) butterflies<true, kRadix, kDistance, First, Count>(mine);
    }
  }

  template <bool Inverse, int Radix, int Distance, int First, int Count>
  PMNS_INLINE void butterflies(const Complex* twiddles) {
    constexpr int kStep = 2 * Distance > Radix * kLanes ? 2 * Distance / (Radix * kLanes) : 1;
    PMNS_UNROLL
    for (int block = First; block < First + Count; block += Radix * kStep) {
      PMNS_UNROLL
      for (int i = block; i < block + kStep; ++i) {
        PMNS_UNROLL
        for (auto& plane : at) {
          if constexpr (Radix == 2) {
            butterfly<Inverse, Distance>(plane[i], plane[i + kStep], twiddles[block / 2]);
          } else {
            butterfly<Inverse, Distance>(plane[i], plane[i + kStep], plane[i + 2 * kStep],
                                         plane[i + 3 * kStep], twiddles + block);
          }
        }
      }
    }
  }

  // Brings points that are Distance apart into the same lanes of x and y. It is its own inverse.
  template <int Distance>
  static PMNS_INLINE void align(Complex& x, Complex& y) {
    if constexpr (Distance < kLanes) {
      swap_lanes<Distance>(x.re, y.re);
      swap_lanes<Distance>(x.im, y.im);
    }
  }

  // The same for the first of two stages.
  template <int Distance>
  static PMNS_INLINE void align(Complex& a, Complex& b, Complex& c, Complex& d) {
    if constexpr (Distance == kLanes) {
      const Complex second = b;
      b = c;
      c = second;
    }
    align<Distance>(a, c);
    align<Distance>(b, d);
  }

  static PMNS_INLINE void add_and_subtract(Complex& x, Complex& y) {
    const Complex difference = x - y;
    x = x + y;
    y = difference;
  }

  template <bool Inverse, int Distance>
  static PMNS_INLINE void butterfly(Complex& x, Complex& y, const Complex& w) {
    if constexpr (Inverse) {
      add_and_subtract(x, y);
      y = y * w;
      align<Distance>(x, y);
    } else {
      align<Distance>(x, y);
      y = y * w;
      add_and_subtract(x, y);
    }
  }

  // Two stages, whose twiddles are w^2, and then w and iw. The table holds w, w^2 and w^3.
  template <bool Inverse, int Distance>
  static PMNS_INLINE void butterfly(Complex& a, Complex& b, Complex& c, Complex& d,
                                    const Complex* w) {
    const auto turn = [&]() PMNS_LAMBDA {
      b = b * w[0];
      c = c * w[1];
      d = d * w[2];
    };
    if constexpr (Inverse) {
      add_and_subtract(a, b);
      const Complex over_i = {c.im - d.im, d.re - c.re};
      c = c + d;
      d = over_i;
      add_and_subtract(a, c);
      add_and_subtract(b, d);
      turn();
      align<Distance / 2>(a, b);
      align<Distance / 2>(c, d);
      align<Distance>(a, b, c, d);
    } else {
      align<Distance>(a, b, c, d);
      align<Distance / 2>(a, b);
      align<Distance / 2>(c, d);
      turn();
      add_and_subtract(a, c);
      add_and_subtract(b, d);
      add_and_subtract(a, b);
      const Complex plus_i = {c.re - d.im, c.im + d.re};
      d = {c.re + d.im, c.im - d.re};
      c = plus_i;
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
