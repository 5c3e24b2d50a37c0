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

struct DigitKernels {
  /// r = a + b, or a - b, with the digits balanced again. Any of them may alias.
  void (*add)(Word* r, const Word* a, const Word* b, bool subtract, const Layout& layout);
  /// Copies entry `index` of a table, reading every entry. `words` is a multiple of kLine.
  void (*select)(Word* r, const Word* table, int entries, int words, Word index);
};

PMNS_PER_TARGET(DigitKernels, kDigitKernels)

}  // namespace pmns::detail
