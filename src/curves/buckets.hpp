// Multi-scalar multiplication by signed buckets (EdMSM, section 4). Each lane works on a window of
// its own, so all lanes add the same base, and never to the same bucket.
#pragma once
#include <vector>

#include "curves/law.hpp"

namespace pmns::detail::curves {

/// Scalars that are not negative, end to end.
struct Scalars {
  std::size_t limbs = 0;  ///< of each
  int bits = 0;           ///< of the largest
  Limbs all{};

  [[nodiscard]] std::size_t size() const { return all.size() / limbs; }
  LimbSpan operator[](std::size_t i) const { return std::span(all).subspan(i * limbs, limbs); }
};

/// A task takes one window for each lane, over one part of the points.
struct BucketPlan {
  int window_bits;
  std::size_t groups;  ///< of windows
  std::size_t parts;
};

BucketPlan plan_buckets(const Law& lanes, std::size_t count, int bits, Threads threads);

/// `bases` has a record of `lanes` for each scalar. `single` is the same model on one lane.
Projective sum_by_buckets(const Law& lanes, const Law& single, const Word* bases,
                          const Scalars& scalars, const BucketPlan& plan, Threads threads);

}  // namespace pmns::detail::curves
