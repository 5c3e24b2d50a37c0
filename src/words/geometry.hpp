#pragma once

namespace pmns::detail {

inline constexpr int kMaxSplits = 3;

/// How a square Toeplitz product of `size` is computed: split ways[0] ways, then ways[1], ...
struct Plan {
  int size;
  int depth;
  int ways[kMaxSplits];
};

/// A product of order n, padded to `blocks` by `blocks` squares. Part i owns column block i.
struct Geometry {
  Plan plan;
  int blocks;
  bool six_way;  ///< A * B is split 3 ways first, and part i takes sub-product i.
};

}  // namespace pmns::detail
