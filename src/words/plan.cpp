#include "words/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <pmns/error.hpp>
#include <span>

#include "simd/buffer.hpp"
#include "support/format.hpp"

namespace pmns::detail {
namespace {

std::span<const int> ways_of(const Plan& plan) {
  return {plan.ways, static_cast<std::size_t>(plan.depth)};
}

int pieces_of(const Plan& plan) {
  int pieces = 1;
  for (const int ways : ways_of(plan)) pieces *= ways;
  return pieces;
}

// A leaf is a whole number of square tiles, and tiles narrower than four vectors are slow.
int leaf_size(int least) {
  int vectors = round_up(least, kLine) / kLine;
  const auto tiles_well = [](int v) { return v < 4 || v % 4 * (v % 5) * (v % 6) * (v % 7) == 0; };
  while (!tiles_well(vectors)) ++vectors;
  return vectors * kLine;
}

// Every plan for a block of `order` that less than doubles it. Shallow plans come first.
std::vector<Plan> plans_for(int order) {
  std::vector<Plan> plans;
  for (int depth = 0; depth <= kMaxSplits; ++depth) {
    for (int threes = 0; threes < 1 << depth; ++threes) {
      Plan plan{0, depth, {}};
      for (int k = 0; k < depth; ++k) plan.ways[k] = 2 + (threes >> (depth - 1 - k) & 1);
      const int pieces = pieces_of(plan);
      plan.size = pieces * leaf_size((order + pieces - 1) / pieces);
      if (plan.size < 2 * round_up(order, kLine)) plans.push_back(plan);
    }
  }
  return plans;
}

std::vector<Geometry> geometries_for(int n, int threads) {
  std::vector<Geometry> geometries;
  for (const Plan& plan : plans_for((n + threads - 1) / threads)) {
    const int blocks = (n + plan.size - 1) / plan.size;
    geometries.push_back({plan, blocks, threads == 6 && blocks == 6 && plan.depth < kMaxSplits});
  }
  return geometries;
}

}  // namespace

std::string to_string(const Plan& plan) { return formatted("{}", fmt::join(ways_of(plan), "")); }

std::vector<std::string> possible_splits(int n) {
  std::vector<std::string> names;
  for (const Plan& plan : plans_for(n)) names.push_back(to_string(plan));
  return names;
}

double cost_of(const Plan& plan, const SplitCosts& costs) {
  double vectors = static_cast<double>(plan.size) / kLine;
  double products = 1;
  double cost = 0;
  for (const int ways : ways_of(plan)) {
    cost += products * vectors * (ways == 2 ? costs.two_way : costs.three_way);
    products *= ways == 2 ? 3 : 6;
    vectors /= ways;
  }
  return cost + products * (vectors * vectors + costs.leaf);
}

Geometry choose_geometry(int n, int threads, const SplitCosts& costs,
                         const std::optional<std::string>& splits) {
  const auto geometries = geometries_for(n, threads);
  if (!splits) {
    return std::ranges::min(geometries, {}, [&](const Geometry& geometry) {
      return geometry.blocks * cost_of(geometry.plan, costs);
    });
  }
  for (std::size_t dropped = 0; dropped <= (threads > 1 ? splits->size() : 0); ++dropped) {
    for (const Geometry& geometry : geometries) {
      if (to_string(geometry.plan) == splits->substr(dropped)) return geometry;
    }
  }
  throw Error(formatted("the splits '{}' do not suit n = {}; these do: '{}'", *splits, n,
                        fmt::join(possible_splits(n), "', '")));
}

// See "Splitting" in docs/bounds.md.
Headroom headroom(int n) {
  Headroom worst;
  // Past n / kLine threads the blocks are one vector wide, and nothing changes.
  for (int threads = 1; threads <= std::max(6, n / kLine + 1); ++threads) {
    for (const Geometry& geometry : geometries_for(n, threads)) {
      const Plan& plan = geometry.plan;
      const int depth = plan.depth + (geometry.six_way ? 1 : 0);
      double terms = depth == 0 ? n : padded_size(geometry);
      for (const int ways : ways_of(plan)) terms *= ways == 2 ? 2 : 7.0 / 3;
      if (geometry.six_way) terms *= 7.0 / 3;
      const int leaf = plan.size / pieces_of(plan);
      const int additions = depth == 0 ? n : plan.depth == 0 ? 2 * leaf : leaf + geometry.blocks;
      worst.terms = std::max(worst.terms, terms);
      worst.error = std::max(worst.error, terms * (additions + 5 * depth + 4));
    }
  }
  return worst;
}

}  // namespace pmns::detail
