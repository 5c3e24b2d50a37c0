// The points of a multi-scalar multiplication, checked and in the buckets' own form.
#pragma once
#include "curves/group.hpp"
#include "curves/law.hpp"

namespace pmns::detail::curves {

// Multi-scalar multiplication by signed buckets (EdMSM, section 4). Each lane works on a window of
// its own, so all lanes add the same base, and never to the same bucket.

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

/// Throws unless the two lists of a sum are equally long.
void check_term_counts(std::size_t points, std::size_t scalars);

class Bases {
 public:
  /// An Error names the first point at fault, for any count of threads.
  Bases(std::shared_ptr<const Group> group, std::span<const Point> points, Threads threads);

  [[nodiscard]] std::size_t size() const { return neutral_.size(); }
  [[nodiscard]] Point sum(std::span<const mpz_class> scalars, Threads threads) const;

 private:
  void prepare(std::span<const Point> points, std::size_t first);
  [[nodiscard]] Scalars reduced(std::span<const mpz_class> scalars, Threads threads) const;

  std::shared_ptr<const Group> group_;
  std::vector<char> neutral_;  // Such a point's record is the generator's, and its scalar is 0.
  Buffer records_;
};

}  // namespace pmns::detail::curves
