// Two systems whose M has two terms, so that the reduction is shifts. They give the coefficients
// that scalar_mul would. On Zen 3, `mul_vartime` on their curves is about 1.5 times as fast for it.
#pragma once
#include <algorithm>

#include "red64/scalar.hpp"
#include "simd/word.hpp"

namespace pmns::detail {

/// Section II-D of MPHELL, for P-521. Modulo 2^64, -1/M = 2^52 X + 1.
struct Sparse521 {
  static constexpr int kN = 10;
  static constexpr Word kLambda = 2;
  static constexpr Word kM[] = {-1, Word{1} << 52};

  [[gnu::always_inline]] static void reduce(Word* r, const scalar::Wide* c) {
    Word q[kN];
#pragma GCC unroll 16
    for (int j = 0; j < kN; ++j)
      q[j] = static_cast<Word>(c[j] + (c[(j + kN - 1) % kN] << (j == 0 ? 53 : 52)));
      // The low words of c and of the shifted q add up to q, which M takes away.
#pragma GCC unroll 16
    for (int j = 0; j < kN; ++j) {
      const auto shifted = static_cast<scalar::Wide>(q[(j + kN - 1) % kN]) << (j == 0 ? 53 : 52);
      r[j] = static_cast<Word>((c[j] + shifted) >> 64) - (q[j] >> 63);
    }
  }
};

/// For 2^255 - 19, with gamma = 2^51. Modulo 2^64, 1/M = 1/X + 2^51/X^2, and 1/X = X^4/19.
struct Sparse25519 {
  static constexpr int kN = 5;
  static constexpr Word kLambda = 19;
  static constexpr Word kM[] = {-(Word{1} << 51), 1};

  [[gnu::always_inline]] static void reduce(Word* r, const scalar::Wide* c) {
    constexpr std::uint64_t kOver19 = 0x86bca1af286bca1b;
    static_assert(19 * kOver19 == 1);
    const auto low = [&](int j) {
      return static_cast<std::uint64_t>(c[j % kN]) * (j < kN ? 1 : kOver19);
    };
    Word q[kN];
#pragma GCC unroll 16
    for (int j = 0; j < kN; ++j) q[j] = static_cast<Word>(-(low(j + 1) + (low(j + 2) << 51)));
#pragma GCC unroll 16
    for (int j = 0; j < kN; ++j) {
      const scalar::Wide rotated =
          j == 0 ? scalar::product(q[kN - 1], kLambda) : static_cast<scalar::Wide>(q[j - 1]);
      // The sum is a multiple of 2^64, so the low word of 2^51 q borrows nothing.
      r[j] = static_cast<Word>((c[j] + rotated) >> 64) - (q[j] >> 13);
    }
  }
};

template <class Sparse, bool Square>
void sparse_product(Word* r, const Word* a, const Word* b, const void* /*system*/) {
  constexpr int kN = Sparse::kN;
  scalar::Wide c[std::size_t{kN}];
#pragma GCC unroll 16
  for (int j = 0; j < kN; ++j) {
    c[j] = 0;
#pragma GCC unroll 16
    for (int i = 0; i < kN; ++i) {
      const int k = (kN + j - i) % kN;
      if (Square && i > k) continue;
      c[j] += scalar::product(Square && i < k ? 2 * a[i] : a[i],
                              i <= j ? b[k] : Sparse::kLambda * b[k]);
    }
  }
  Sparse::reduce(r, c);
  std::fill(r + kN, r + (kN + kLine - 1) / kLine * kLine, 0);
}

}  // namespace pmns::detail
