// Reading and writing at secret indices, by touching every entry. Counts of words are multiples of
// kLine.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

inline constexpr int kBuckets = 16;

struct TableKernels {
  /// Stores entry `index` of a table whose entries are interleaved, so that `select` reads it in
  /// order.
  void (*insert)(Word* table, int entries, int words, int index, const Word* entry);
  /// Word i of r comes from the entry that indices[i % count] names. `count` is 1 or kLine.
  void (*select)(Word* r, const Word* table, int entries, int words, const Word* indices,
                 int count);
  /// Stores x as entry `put`, and then sets x to entry `take`. This table holds the first line of
  /// each of kBuckets entries, then the second, and so on.
  void (*trade)(Word* x, Word* table, int words, Word put, Word take);
  /// Each acts if the mask is all ones, and not if it is zero.
  void (*copy_if)(Word* r, const Word* a, int words, Word mask);
  void (*swap_if)(Word* a, Word* b, int words, Word mask);
};

PMNS_PER_TARGET(TableKernels, kTableKernels)

}  // namespace pmns::detail
