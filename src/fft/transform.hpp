// The transform that splits X^(n/2) - t into linear factors, and its inverse.
// docs/spectral.md bounds their rounding errors, operation by operation: change both or neither.
#pragma once
#include "fft/butterflies.hpp"
#include "fft/stages.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Batch planes of Vectors complex vectors, transformed side by side to hide latency.
template <int Vectors, int Batch, class Twiddle = Complex>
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

  PMNS_INLINE void forward(const Twiddle* twiddles) { stages<false, 0, 0, Vectors>(twiddles); }
  /// Leaves Vectors * kLanes times the coefficients.
  PMNS_INLINE void inverse(const Twiddle* twiddles) { stages<true, 0, 0, Vectors>(twiddles); }

 private:
  static constexpr int kPoints = Vectors * kLanes;

  // Every stage from Stage on, for Count vectors. Depth first until they fit in the registers.
  template <bool Inverse, int Stage, int First, int Count>
  PMNS_INLINE void stages(const Twiddle* twiddles) {
    constexpr int kDistance = kPoints >> (Stage + 1);
    if constexpr (kDistance > 0) {
      constexpr int kRadix = radix_of(Vectors, kDistance);
      constexpr int kNext = Stage + kRadix / 2;
      const Twiddle* mine = twiddles + Stage * Vectors / 2;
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
  PMNS_INLINE void butterflies(const Twiddle* twiddles) {
    constexpr int kStep = 2 * Distance > Radix * kLanes ? 2 * Distance / (Radix * kLanes) : 1;
    PMNS_UNROLL
    for (int block = First; block < First + Count; block += Radix * kStep) {
      PMNS_UNROLL
      for (int i = block; i < block + kStep; ++i) {
        PMNS_UNROLL
        for (auto& plane : at) {
          if constexpr (Radix == 2) {
            aligned_butterfly<Inverse, Distance>(plane[i], plane[i + kStep], twiddles + block / 2);
          } else {
            aligned_butterfly<Inverse, Distance>(plane[i], plane[i + kStep], plane[i + 2 * kStep],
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

  template <bool Inverse, int Distance>
  static PMNS_INLINE void aligned_butterfly(Complex& x, Complex& y, const Twiddle* w) {
    if constexpr (Inverse) butterfly<true>(x, y, w);
    align<Distance>(x, y);
    if constexpr (!Inverse) butterfly<false>(x, y, w);
  }

  template <bool Inverse, int Distance>
  static PMNS_INLINE void aligned_butterfly(Complex& a, Complex& b, Complex& c, Complex& d,
                                            const Twiddle* w) {
    if constexpr (Inverse) {
      butterfly<true>(a, b, c, d, w);
    } else {
      align<Distance>(a, b, c, d);
    }
    align<Distance / 2>(a, b);
    align<Distance / 2>(c, d);
    if constexpr (Inverse) {
      align<Distance>(a, b, c, d);
    } else {
      butterfly<false>(a, b, c, d, w);
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
