// Sums and cuts of the digits that several methods hold.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// An element is `planes` rows of `stride` words. Coefficient i is the sum of
/// word[k][i] * 2^(k * digit_bits). Every digit but the top one is in [-2^(digit_bits - 1),
/// 2^(digit_bits - 1)), and the words from n on are zero.
struct Layout {
  int n;
  int stride;
  int planes;
  int digit_bits;
};

inline constexpr int kMaxRows = 64;

/// Kernels for r = a + b and r = a - b with no carries, where any of them may alias. They are
/// indexed by whether to subtract, by whether a is such a sum, and by whether b is.
struct LooseKernels {
  using Kernel = void (*)(Word* r, const Word* a, const Word* b, int count, int shift);
  Kernel at[2][2][2];
};

struct DigitKernels {
  /// r = a + b, or a - b, with the digits balanced again. Any of them may alias.
  void (*add)(Word* r, const Word* a, const Word* b, bool subtract, const Layout& layout);
  /// For `count` integers, or doubles, where that is a multiple of kLine.
  LooseKernels add_words;
  LooseKernels add_reals;
  /// r = a - q * b in doubles. Every product and difference must be exact.
  void (*subtract_multiple)(Word* r, const Word* a, const Word* b, double q, int count);
  /// Cuts each coefficient into low + high * 2^bits, with |low| < 2^bits and `bits` below planes *
  /// digit_bits. The digits of a may reach 2^62, and those of `high` are balanced. `low` may be a.
  void (*cut_digits)(Word* low, Word* high, const Word* a, int bits, const Layout& layout);

  /// Its sums are wide: two rows of `count` words. The first has the coefficients modulo 2^64, and
  /// the second estimates of them over 2^shift, which are off by at most 2^(62 - shift).
  LooseKernels add_wide;
  /// As `cut_digits`, for one row or a wide sum, and `bits` above `shift`.
  void (*cut_wide)(Word* low, Word* high, const Word* a, bool wide, int bits, int stride,
                   int shift);

  /// sum += the sum of factors[i] * row i, as numbers of `limbs` limbs, a multiple of kLine. The
  /// table holds the first line of each of at most kMaxRows rows, then the second, and so on. The
  /// result must fit.
  void (*add_rows)(std::uint64_t* sum, const Word* table, const std::uint64_t* factors, int rows,
                   int limbs);
};

PMNS_PER_TARGET(DigitKernels, kDigitKernels)

}  // namespace pmns::detail
