// The products of spectra. Each function works on the planes of one vector of frequencies after
// another. In V, and in A, those are 2 Digits planes apart.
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

// The same sums for a product, as a loop over a's planes that finishes one sum each time round.
// The others stay in registers, with as many of b's planes as fit. It is a quarter of the code of
// `convolve_planes`, and a multiplication's code about fills Zen 5's cache of decoded instructions.
template <int Digits>
PMNS_INLINE void convolve_rows(Complex* __restrict v, const Complex* a, const Complex* b) {
  constexpr int kRoom = kRegisters / 2 - (Digits - 1) - 4;
  constexpr int kKept = kRoom < Digits ? kRoom : Digits;
  Complex kept[static_cast<std::size_t>(kKept)];
  PMNS_UNROLL
  for (int j = 0; j < kKept; ++j) kept[j] = held(b[j]);
  Complex sums[static_cast<std::size_t>(Digits - 1)] = {};
  PMNS_ROLLED
  for (int i = 0; i < Digits; ++i) {
    const Complex x = held(a[i]);
    asm volatile("" : "+r"(b));  // Or the compiler keeps all of b, and spills.
    const auto factor = [&](int j) PMNS_LAMBDA { return j < kKept ? kept[j] : held(b[j]); };
    PMNS_UNROLL
    for (int j = 0; j < Digits - 1; ++j) {
      Complex sum = sums[j];
      add_product(sum, x, factor(j));
      (j == 0 ? v[i] : sums[j - 1]) = sum;
    }
    sums[Digits - 2] = x * factor(Digits - 1);
  }
  PMNS_UNROLL
  for (int j = 0; j < Digits - 1; ++j) v[Digits + j] = sums[j];
}

/// v[k] = the sum of a[i] * b[k - i], for k below 2 Digits.
template <int Digits, bool Square>
PMNS_NOINLINE void convolve(Complex* v, const Complex* a, Spectra b, int vectors) {
  for (; vectors > 0; --vectors, v += 2 * Digits, a += 2 * Digits, b.data += b.stride) {
    if constexpr (!Square && kRegisters == 32) {
      convolve_rows<Digits>(v, a, b.data);
    } else {
      convolve_planes<Digits, Square>(v, a, Square ? a : b.data);
    }
    v[2 * Digits - 1] = Complex{};
  }
}

/// With the H low digits in v, puts the two planes of the quotient in place of the last two digits.
/// The last digit, over the radix, goes into plane H.
template <int Digits, int H>
PMNS_NOINLINE void quotient(Complex* v, const Complex* row, int vectors) {
  for (; vectors > 0; vectors -= 2, v += 4 * Digits, row += 4 * H) {
    Complex sums[2][2] = {};
    PMNS_ROLLED
    for (int k = 0; k < H - 1; ++k) {
      PMNS_UNROLL
      for (int j = 0; j < 2; ++j) {
        const Complex digit = held(v[j * 2 * Digits + k]);
        add_product(sums[j][0], digit, held(row[2 * (j * H + k)]));
        add_product(sums[j][1], digit, held(row[2 * (j * H + k) + 1]));
      }
    }
    PMNS_UNROLL
    for (int j = 0; j < 2; ++j) {
      Complex* planes = v + j * 2 * Digits;
      const Complex digit = held(planes[H - 1]);
      add_product(sums[j][1], digit, held(row[2 * (j * H + H - 1) + 1]));
      planes[H] = planes[H] + digit;
      planes[H - 2] = sums[j][0];
      planes[H - 1] = sums[j][1];
    }
  }
}

// Planes from First on of `add_reduction`, for one vector.
template <int Digits, int H, int First = 0>
PMNS_INLINE void add_reduction_planes(Complex* v, const Complex* rows) {
  constexpr int kLeft = Digits - 2 - First;
  constexpr int kMost = kRegisters / 2 - 2;
  constexpr int kBlocks = (kLeft + kMost - 1) / kMost;
  constexpr int kWindow = (kLeft + kBlocks - 1) / kBlocks;
  Complex sums[static_cast<std::size_t>(kWindow)];
  PMNS_UNROLL
  for (int j = 0; j < kWindow; ++j) sums[j] = v[H + First + j];
  const Complex* row = rows + First;
  PMNS_ROLLED
  for (int k = 0; k < H; ++k, row += Digits - 2) {
    const Complex digit = held(v[k]);
    PMNS_UNROLL
    for (int j = 0; j < kWindow; ++j) add_product(sums[j], digit, held(row[j]));
  }
  PMNS_UNROLL
  for (int j = 0; j < kWindow; ++j) v[H + First + j] = sums[j];
  if constexpr (kLeft > kWindow) add_reduction_planes<Digits, H, First + kWindow>(v, rows);
}

/// Step 5. Adds plane k times row k to the planes from H on, for each k below H.
template <int Digits, int H>
PMNS_NOINLINE void add_reduction(Complex* v, const Complex* rows, int first, int vectors) {
  constexpr int kRowPlanes = H * (Digits - 2);
  v += first * 2 * Digits;
  rows += first * (kRowPlanes + 1);
  for (; vectors > 0; --vectors, v += 2 * Digits, rows += kRowPlanes + 1) {
    add_reduction_planes<Digits, H>(v, rows);
    Complex top = v[H + Digits - 2];
    add_product(top, held(v[H - 1]), held(rows[kRowPlanes]));
    v[H + Digits - 2] = top;
  }
}

}  // namespace pmns::detail::PMNS_TARGET
