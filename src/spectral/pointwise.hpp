// The products of spectra. Each function works on the planes of one vector of frequencies after
// another; `stride` is the distance between those.
#pragma once
#include "fft/transform.hpp"
#include "spectral/kernels.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Spectra, by vector of frequencies and then by plane.
struct Spectra {
  Complex* data;
  std::ptrdiff_t stride;

  [[nodiscard]] PMNS_INLINE Complex* vector(int i) const { return data + i * stride; }
  [[nodiscard]] PMNS_INLINE Spectra from_plane(int plane) const { return {data + plane, stride}; }
};

// Planes from First on of the convolution of a and b. A window of sums and one of b's planes stay
// in registers. A square doubles the terms below the diagonal.
template <int Digits, bool Square, int First = 0>
PMNS_INLINE void convolve_planes(Complex* __restrict v, const Complex* a, const Complex* b) {
  constexpr int kLeft = 2 * Digits - 1 - First;
  constexpr int kMost = kRegisters == 32 ? 6 : 3;
  constexpr int kBlocks = (kLeft + kMost - 1) / kMost;
  constexpr int kWindow = (kLeft + kBlocks - 1) / kBlocks;
  Complex sums[static_cast<std::size_t>(kWindow)] = {};
  PMNS_UNROLL
  for (int i = 0; i < Digits; ++i) {
    PMNS_UNROLL
    for (int k = 0; k < kWindow; ++k) {
      const int j = First + k - i;
      if (j < (Square ? i + 1 : 0) || j >= Digits) continue;
      if (i == 0 || j == Digits - 1) {
        sums[k] = a[i] * b[j];
      } else {
        add_product(sums[k], a[i], b[j]);
      }
    }
  }
  PMNS_UNROLL
  for (int k = First; k < First + kWindow; ++k) {
    Complex sum = sums[k - First];
    if constexpr (Square) {
      sum = sum + sum;
      if (k % 2 == 0) add_product(sum, a[k / 2], a[k / 2]);
    }
    v[k] = sum;
  }
  if constexpr (kLeft > kWindow) {
    asm volatile(""
                 : "+r"(a), "+r"(b));  // Loading again is cheaper than the spills of not doing so.
    convolve_planes<Digits, Square, First + kWindow>(v, a, Square ? a : b);
  }
}

/// v[k] = the sum of a[i] * b[k - i], for k below 2 Digits.
template <int Digits, bool Square>
PMNS_NOINLINE void convolve(Spectra v, Spectra a, Spectra b, int first, int last) {
  for (int i = first; i < last; ++i) {
    convolve_planes<Digits, Square>(v.vector(i), a.vector(i), (Square ? a : b).vector(i));
    v.vector(i)[2 * Digits - 1] = Complex{};
  }
}

/// With the h low digits in v, puts the two planes of the quotient in place of the last two digits.
/// The last digit, over the radix, goes into plane h.
inline void quotient(Spectra v, const SpectralSystem& system, int vectors) {
  const int h = system.phi_digits;
  const auto* row = reinterpret_cast<const Complex*>(system.quotient_rows);
  for (int i = 0; i < vectors; i += 2, row += 4 * h) {
    Complex sums[2][2] = {};
    for (int k = 0; k < h - 1; ++k) {
      PMNS_UNROLL
      for (int j = 0; j < 2; ++j) {
        const Complex digit = held(v.vector(i + j)[k]);
        add_product(sums[j][0], digit, held(row[2 * (j * h + k)]));
        add_product(sums[j][1], digit, held(row[2 * (j * h + k) + 1]));
      }
    }
    PMNS_UNROLL
    for (int j = 0; j < 2; ++j) {
      Complex* planes = v.vector(i + j);
      const Complex digit = planes[h - 1];
      add_product(sums[j][1], digit, row[2 * (j * h + h - 1) + 1]);
      planes[h] = planes[h] + digit;
      planes[h - 2] = sums[j][0];
      planes[h - 1] = sums[j][1];
    }
  }
}

// Planes from First on of `add_reduction`, for one vector.
template <int Digits, int First = 0>
PMNS_INLINE void add_reduction_planes(Complex* v, const Complex* rows, int h) {
  constexpr int kLeft = Digits - 2 - First;
  constexpr int kMost = kRegisters / 2 - 2;
  constexpr int kBlocks = (kLeft + kMost - 1) / kMost;
  constexpr int kWindow = (kLeft + kBlocks - 1) / kBlocks;
  Complex sums[static_cast<std::size_t>(kWindow)];
  PMNS_UNROLL
  for (int j = 0; j < kWindow; ++j) sums[j] = v[h + First + j];
  const Complex* row = rows + First;
  for (int k = 0; k < h; ++k, row += Digits - 2) {
    const Complex digit = held(v[k]);
    PMNS_UNROLL
    for (int j = 0; j < kWindow; ++j) add_product(sums[j], digit, held(row[j]));
  }
  PMNS_UNROLL
  for (int j = 0; j < kWindow; ++j) v[h + First + j] = sums[j];
  if constexpr (kLeft > kWindow) add_reduction_planes<Digits, First + kWindow>(v, rows, h);
}

/// Step 5. Adds plane k times row k to the planes from h on, for each k below h.
template <int Digits>
PMNS_NOINLINE void add_reduction(Spectra v, const SpectralSystem& system, int first, int last) {
  const int h = system.phi_digits;
  const std::ptrdiff_t size = h * (Digits - 2) + 1;
  for (int i = first; i < last; ++i) {
    const Complex* rows = reinterpret_cast<const Complex*>(system.reduction_rows) + i * size;
    Complex* planes = v.vector(i);
    add_reduction_planes<Digits>(planes, rows, h);
    add_product(planes[h + Digits - 2], planes[h - 1], rows[size - 1]);
  }
}

}  // namespace pmns::detail::PMNS_TARGET
