// Moves words between one record for each lane and vectors. For kernel sources only.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

template <int Distance = 1>
PMNS_INLINE void transpose_square(Reals* rows) {
  if constexpr (Distance < kLanes) {
    PMNS_UNROLL
    for (int i = 0; i < kLanes; ++i) {
      if ((i & Distance) == 0) swap_lanes<Distance>(rows[i], rows[i + Distance]);
    }
    transpose_square<2 * Distance>(rows);
  }
}

/// Lane l of vector i is word i of record l. It reads whole squares of kLanes by kLanes words, and
/// writes `count` vectors. A vector of Width lanes is that many over kLanes of the target's own.
template <int Width>
PMNS_INLINE void gather_words(Word* vectors, const Word* const* records, int count) {
  for (int lane = 0; lane < Width; lane += kLanes) {
    for (int first = 0; first < count; first += kLanes) {
      Reals rows[kLanes];
      PMNS_UNROLL
      for (int i = 0; i < kLanes; ++i) rows[i] = load<Reals>(records[lane + i] + first);
      transpose_square(rows);
      PMNS_UNROLL
      for (int i = 0; i < kLanes; ++i) {
        if (first + i < count) store(vectors + (first + i) * Width + lane, rows[i]);
      }
    }
  }
}

template <int Width>
PMNS_INLINE void scatter_words(Word* const* records, const Word* vectors, int count) {
  for (int lane = 0; lane < Width; lane += kLanes) {
    for (int first = 0; first < count; first += kLanes) {
      Reals rows[kLanes];
      PMNS_UNROLL
      for (int i = 0; i < kLanes; ++i) {
        rows[i] = first + i < count ? load<Reals>(vectors + (first + i) * Width + lane) : Reals{};
      }
      transpose_square(rows);
      PMNS_UNROLL
      for (int i = 0; i < kLanes; ++i) store(records[lane + i] + first, rows[i]);
    }
  }
}

}  // namespace pmns::detail::PMNS_TARGET
