#include "simd/buckets.hpp"

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

PMNS_INLINE Words mask_if_equal(Word index, int entry) {
  Word mask = ((index ^ entry) - 1) >> 63;
  asm("" : "+r"(mask));  // hides that the mask is all or nothing, so that it cannot be a branch
  return splat(mask);
}

void trade(Word* x, Word* table, int words, Word put, Word take) {
  Words is_put[kBuckets];
  Words is_taken[kBuckets];
  for (int k = 0; k < kBuckets; ++k) {
    is_put[k] = mask_if_equal(put, k);
    is_taken[k] = mask_if_equal(take, k);
  }
  for (int line = 0; line < words; line += kLine, table += kBuckets * kLine) {
    for (int i = 0; i < kLine; i += kLanes) {
      const auto given = load<Words>(x + line + i);
      Words taken{};
      PMNS_UNROLL
      for (int k = 0; k < kBuckets; ++k) {
        auto entry = load<Words>(table + k * kLine + i);
        entry ^= (entry ^ given) & is_put[k];
        store(table + k * kLine + i, entry);
        taken |= entry & is_taken[k];
      }
      store(x + line + i, taken);
    }
  }
}

}  // namespace

const BucketKernels kBucketKernels = {trade};

}  // namespace pmns::detail::PMNS_TARGET
