// How the transform groups its stages and moves its points. The kernels, their tables and the
// proofs all follow this.
//
// A *stage* pairs points that are some distance apart. The forward transform goes from the longest
// distance to the shortest, and the inverse the other way. A *layer* is one stage or two, and is
// named by its longest distance.
#pragma once

namespace pmns::detail {

/// Two stages go together where they can, so a stage that is left alone comes last.
static constexpr int radix_of(bool inverse, int vectors, int distance) {
  const bool paired =
      inverse ? __builtin_ctz(static_cast<unsigned>(distance)) % 2 == 1 : distance > 1;
  return vectors >= 4 && paired ? 4 : 2;
}

/// How many vectors apart a stage finds its pairs. One within the lanes first changes places with
/// the stage of 4 times its distance, or of twice that if there are only two vectors.
static constexpr int stride_of(int vectors, int lanes, int distance) {
  while (distance < lanes) distance *= vectors >= 4 ? 4 : 2;
  return distance / lanes;
}

/// The `swap_lanes` that makes that change, or 0 for `deal_pairs`. With eight lanes, this spares
/// the general shuffle of two vectors, which on Zen also takes a multiplier's turn.
static constexpr int swap_of(bool inverse, int lanes, int distance) {
  return lanes < 8 || distance == 1 ? distance : (distance == 4) != inverse ? 4 : 0;
}

/// A table starts with a map for each vector, of two complex vectors. Each layer then has a twiddle
/// for each vector. This is the first of those.
static constexpr int twiddles_at(int vectors, int distance) {
  return (2 + __builtin_ctz(static_cast<unsigned>(distance))) * vectors;
}

}  // namespace pmns::detail
