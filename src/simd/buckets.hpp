// A table that is both read and written at secret indices.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

inline constexpr int kBuckets = 16;

struct BucketKernels {
  /// Stores x as entry `put`, and then sets x to entry `take`, reading and writing every entry. The
  /// table holds the first line of each entry, then the second, and so on. It has kBuckets entries
  /// of `words` words, a multiple of kLine.
  void (*trade)(Word* x, Word* table, int words, Word put, Word take);
};

PMNS_PER_TARGET(BucketKernels, kBucketKernels)

}  // namespace pmns::detail
