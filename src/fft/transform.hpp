// The transform that splits X^(n/2) - t into linear factors, and its inverse.
// docs/internals/spectral.md bounds their rounding errors, operation by operation: change both or
// neither.
#pragma once
#include "fft/butterflies.hpp"
#include "fft/stages.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Batch planes of Vectors complex vectors, transformed side by side to hide latency. Outside a
/// spectrum, the two parts of point j are the real coefficients j and j + n/2.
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

  /// From coefficients x and y to the spectrum of x + t y. The maps of the first layer form that
  /// sum and turn it at once. Where t is i, the points that are not turned need nothing.
  template <bool TIsI = false>
  PMNS_INLINE void forward(const Word* table) {
    each([&](Complex& z, int, int i) PMNS_LAMBDA {
      if (TIsI || i >= Vectors / radix_of(false, Vectors, kLongest)) return;
      const Map& embedding = map(table, 0);
      z = {mul_add(z.im, embedding.other.re, z.re), z.im * embedding.own.im};
    });
    layers<false, kLongest, 0, Vectors>(table);
  }

  /// The plain inverse Fourier transform of a spectrum, whose first layer has no twiddles. Then
  /// `map(table, i)` takes vector i to its coefficients.
  PMNS_INLINE void inverse(const Word* table) { layers<true, kLongest, 0, Vectors>(table); }

  static PMNS_INLINE const Map& map(const Word* table, int i) {
    return reinterpret_cast<const Map*>(table)[i];
  }

 private:
  static constexpr int kLongest = Vectors * kLanes / 2;

  // The layers up to Distance, for Count vectors. Depth first until they fit in the registers.
  template <bool Inverse, int Distance, int First, int Count>
  PMNS_INLINE void layers(const Word* table) {
    constexpr int kRadix = radix_of(Inverse, Vectors, Distance);
    constexpr int kNext = Distance / kRadix;
    constexpr int kPart = Count <= 4 ? Count : Count / kRadix < 4 ? 4 : Count / kRadix;
    if constexpr (!Inverse) layer<false, kRadix, Distance, First, Count>(table);
    if constexpr (kNext > 0) {
      layers<Inverse, kNext, First, kPart>(table);
      if constexpr (Count > kPart) layers<Inverse, kNext, First + kPart, kPart>(table);
      if constexpr (Count > 2 * kPart) {
        layers<Inverse, kNext, First + 2 * kPart, kPart>(table);
        layers<Inverse, kNext, First + 3 * kPart, kPart>(table);
      }
    }
    if constexpr (Inverse) layer<true, kRadix, Distance, First, Count>(table);
  }

  template <bool Inverse, int Radix, int Distance, int First, int Count>
  PMNS_INLINE void layer(const Word* table) {
    // The stages in the order in which they run, and how many vectors apart their pairs are
    constexpr int kEarly = Inverse && Radix == 4 ? Distance / 2 : Distance;
    constexpr int kLate = Radix == 2 ? 0 : Inverse ? Distance : Distance / 2;
    constexpr int kFar = stride_of(Vectors, kLanes, kEarly);
    constexpr int kNear = Radix == 2 ? 0 : stride_of(Vectors, kLanes, Radix == 2 ? 1 : kLate);
    const auto constant = [&](int i) PMNS_LAMBDA -> decltype(auto) {
      if constexpr (Inverse && kEarly == 1) {
        return Unit{};
      } else if constexpr (!Inverse && Distance == kLongest) {
        return map(table, i - i % (Vectors / Radix));
      } else {
        return reinterpret_cast<const Twiddle*>(table)[twiddles_at(Vectors, Distance) + i];
      }
    };
    PMNS_UNROLL
    for (int i = First; i < First + Count; ++i) {
      if ((i & (kFar | kNear)) != 0) continue;
      PMNS_UNROLL
      for (auto& plane : at) {
        Complex& a = plane[i];
        Complex& b = plane[i + kNear];
        Complex& c = plane[i + kFar];
        Complex& d = plane[i + kFar + kNear];
        const auto exchange_all = [&]() PMNS_LAMBDA {
          exchange<Inverse, kEarly>(a, c);
          if constexpr (Radix == 4) {
            exchange<Inverse, kEarly>(b, d);
            exchange<Inverse, kLate>(a, b);
            exchange<Inverse, kLate>(c, d);
          }
        };
        if constexpr (!Inverse) exchange_all();
        if constexpr (Radix == 2) {
          butterfly(a, c, constant(i + kFar));
        } else {
          butterfly<Inverse>(a, b, c, d, constant(i + kNear), constant(i + kFar),
                             constant(i + kFar + kNear));
        }
        if constexpr (Inverse) exchange_all();
      }
    }
  }

  // Brings a stage out of the lanes before it runs forward, and back into them after its inverse.
  template <bool Inverse, int Distance>
  static PMNS_INLINE void exchange(Complex& x, Complex& y) {
    constexpr int kSwap = swap_of(Inverse, kLanes, Distance);
    if constexpr (Distance < kLanes && kSwap == 0) {
      deal_pairs(x.re, y.re);
      deal_pairs(x.im, y.im);
    } else if constexpr (Distance < kLanes) {
      swap_lanes<kSwap>(x.re, y.re);
      swap_lanes<kSwap>(x.im, y.im);
    }
  }
};

}  // namespace pmns::detail::PMNS_TARGET
