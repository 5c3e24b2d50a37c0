// The points of a multi-scalar multiplication, checked and in the buckets' own form.
#pragma once
#include "curves/buckets.hpp"
#include "curves/group.hpp"

namespace pmns::detail::curves {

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
