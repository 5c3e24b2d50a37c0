// Operations that treat the elements of every method alike.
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

struct DigitKernels {
  /// r = a + b, or a - b, with the digits balanced again. Any of them may alias.
  void (*add)(Word* r, const Word* a, const Word* b, bool subtract, const Layout& layout);
  /// Stores entry `index` of a table whose entries are interleaved, so that `select` reads it in
  /// order. `words` is a multiple of kLine.
  void (*insert)(Word* table, int entries, int words, int index, const Word* entry);
  /// Copies entry `index` of such a table, reading every entry.
  void (*select)(Word* r, const Word* table, int entries, int words, Word index);
  /// sum += the sum of factors[i] * row i, as numbers of `limbs` limbs, a multiple of kLine. The
  /// table holds the first line of each of at most kMaxRows rows, then the second, and so on. The
  /// result must fit.
  void (*add_rows)(std::uint64_t* sum, const Word* table, const std::uint64_t* factors, int rows,
                   int limbs);
};

PMNS_PER_TARGET(DigitKernels, kDigitKernels)

}  // namespace pmns::detail
