// The one-word multiplication for small n and E = X^N - lambda, on 64 x 64 -> 128-bit products and
// fully unrolled. It gives the same coefficients as the vector kernels, and has no branch or index
// that depends on an operand. Everything is always inlined and calls nothing, so a kernel source
// may include it.
#pragma once
#include <cstddef>
#include <cstdint>

namespace pmns::detail {

inline constexpr int kMaxScalarDegree = 12;
inline constexpr int kScaleBits = 3;

/// The constants of a red64 or toeplitz system. red64/scalar_system.hpp makes them.
/// A scaled one holds G times 2^kScaleBits: see "High words" in docs/internals/bounds.md.
template <int N, bool Scaled = false>
struct ScalarSystem {
  static constexpr auto kSize = static_cast<std::size_t>(N);

  std::int64_t lambda;
  std::uint64_t inverse[kSize][kSize];  ///< the columns of -G^-1 (mod 2^64)
  std::int64_t basis[kSize][kSize];     ///< the columns of G: a basis, or the rotations of M
};

namespace scalar {

__extension__ using Wide = unsigned __int128;

[[gnu::always_inline]] inline Wide product(std::int64_t x, std::int64_t y) {
  __extension__ using Signed = __int128;
  return static_cast<Wide>(Signed{x} * y);
}

/// r = (c + q * G) / 2^64, with q centred. Sums may wrap on the way, since the result fits.
template <int N, bool Scaled>
[[gnu::always_inline]] inline void reduce(std::int64_t* r, const Wide* c,
                                          const ScalarSystem<N, Scaled>& system) {
  std::int64_t q[ScalarSystem<N>::kSize];
#pragma GCC unroll 16
  for (int j = 0; j < N; ++j) {
    std::uint64_t sum = 0;
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) sum += static_cast<std::uint64_t>(c[i]) * system.inverse[j][i];
    q[j] = static_cast<std::int64_t>(sum);
  }
#pragma GCC unroll 16
  for (int j = 0; j < N; ++j) {
    if constexpr (Scaled) {
      auto sum = static_cast<std::uint64_t>(c[j] >> (64 - kScaleBits)) + N;
#pragma GCC unroll 16
      for (int i = 0; i < N; ++i) {
        sum += static_cast<std::uint64_t>(product(q[i], system.basis[j][i]) >> 64);
        asm("" : "+r"(sum));  // Or the compiler makes all the products first, and spills them.
      }
      r[j] = static_cast<std::int64_t>(sum) >> kScaleBits;
    } else {
      Wide sum = c[j];
#pragma GCC unroll 16
      for (int i = 0; i < N; ++i) sum += product(q[i], system.basis[j][i]);
      r[j] = static_cast<std::int64_t>(sum >> 64);
    }
  }
}

}  // namespace scalar

/// r = a * b / 2^64, on N coefficients each. With alpha = (delta + 1)(rho - 1), it needs
/// |a| <= 2 alpha, |b| <= alpha and |a| |b| <= alpha^2, and gives |r| < rho. r may be a or b.
template <int N, bool Scaled>
[[gnu::always_inline]] inline void scalar_mul(std::int64_t* r, const std::int64_t* a,
                                              const std::int64_t* b,
                                              const ScalarSystem<N, Scaled>& system) {
  std::int64_t wrapped[ScalarSystem<N>::kSize];
  scalar::Wide c[ScalarSystem<N>::kSize];
#pragma GCC unroll 16
  for (int i = 1; i < N; ++i) wrapped[i] = system.lambda * b[i];
#pragma GCC unroll 16
  for (int j = 0; j < N; ++j) {
    c[j] = 0;
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) {
      c[j] += scalar::product(a[i], i <= j ? b[j - i] : wrapped[N + j - i]);
    }
  }
  scalar::reduce(r, c, system);
}

/// As scalar_mul(r, a, a, system), so |a| <= alpha.
template <int N, bool Scaled>
[[gnu::always_inline]] inline void scalar_sqr(std::int64_t* r, const std::int64_t* a,
                                              const ScalarSystem<N, Scaled>& system) {
  scalar::Wide c[ScalarSystem<N>::kSize];
#pragma GCC unroll 16
  for (int j = 0; j < N; ++j) {
    c[j] = 0;
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) {
      const int k = i <= j ? j - i : N + j - i;
      if (i > k) continue;
      c[j] += scalar::product(i < k ? 2 * a[i] : a[i], i <= j ? a[k] : system.lambda * a[k]);
    }
  }
  scalar::reduce(r, c, system);
}

}  // namespace pmns::detail
