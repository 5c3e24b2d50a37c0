// Chooses how Toeplitz products are split and partitioned, and states what that costs in headroom.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "toeplitz/kernels.hpp"

namespace pmns::detail {

/// The overheads of splitting, for one word width, where a leaf of v by v vectors costs v^2 + leaf.
/// They are fitted to the sweep over splits in docs/benchmark.md.
struct SplitCosts {
  double leaf;
  double two_way;  ///< for each vector of the result
  double three_way;
};

/// The cheapest geometry for `threads` parts, or the one with the given splits. Splits that would
/// pad n too far are an Error on one thread; on several, their outermost levels are dropped.
Geometry choose_geometry(int n, int threads, const SplitCosts& costs,
                         const std::optional<std::string>& splits = {});

double cost_of(const Plan& plan, const SplitCosts& costs);
/// The same for a matrix that is not Toeplitz: n rows, each of whole vectors.
double dense_cost(int n);
std::string to_string(const Plan& plan);

/// Every plan that a word method accepts for this n.
std::vector<std::string> possible_splits(int n);

inline int padded_size(const Geometry& geometry) { return geometry.plan.size * geometry.blocks; }

/// The words of scratch that a product takes for its splits, if operands and sums have these
/// planes.
int split_scratch(const Geometry& geometry, int operand_planes, int sum_planes);

/// The worst that any geometry for n does to one entry of x * t, in units of max|x| * max|t|.
struct Headroom {
  double terms = 0;  ///< Bounds every partial sum.
  double error = 0;  ///< Times the unit roundoff, bounds the rounding error in doubles.
};
Headroom headroom(int n);

}  // namespace pmns::detail
