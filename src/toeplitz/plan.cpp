#include "toeplitz/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "simd/buffer.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

// The paper's partition gives each of this many threads one sub-product of a 3-way split.
constexpr int kSixWayThreads = 6;

// A split into `ways` multiplies sums of blocks of the vector by a block of the matrix, once for
// each pair of blocks, and single blocks of the vector by differences: see docs/methods.md.
constexpr int vector_sums(int ways) { return ways * (ways - 1) / 2; }
constexpr int sub_products(int ways) { return vector_sums(ways) + ways; }

// A block of the result adds `ways` sub-products, each 1 / ways as long. All but one have a sum of
// 2 blocks as their vector, and the last has a difference of `ways` as its matrix. So magnitudes
// grow by 2 or 7/3.
constexpr double split_growth(int ways) { return (2.0 * (ways - 1) + ways) / ways; }

// The roundings that a term meets in one 3-way split: 1 in a sum, 2 in a difference, 2 in the join.
constexpr int kRoundingsPerSplit = 5;
// The conversions of its two factors, their product, and the addition of C to q * G.
constexpr int kRoundingsPerTerm = 4;

// A leaf is a whole number of square tiles. Narrow tiles are slow, and 7 vectors is the most whose
// sums and broadcasts fit in the registers in every ring that has tiles.
constexpr int kMinTileVectors = 4;
constexpr int kMaxTileVectors = 7;

std::span<const int> ways_of(const Plan& plan) {
  return {plan.ways, static_cast<std::size_t>(plan.depth)};
}

int pieces_of(const Plan& plan) {
  int pieces = 1;
  for (const int ways : ways_of(plan)) pieces *= ways;
  return pieces;
}

bool tiles_well(int vectors) {
  for (int tile = kMinTileVectors; tile <= kMaxTileVectors; ++tile) {
    if (vectors % tile == 0) return true;
  }
  return vectors < kMinTileVectors;  // one tile
}

int leaf_size(int least) {
  int vectors = round_up(least, kLine) / kLine;
  while (!tiles_well(vectors)) ++vectors;
  return vectors * kLine;
}

// Every plan for a block of `order` that less than doubles it. Shallow plans come first.
std::vector<Plan> plans_for(int order) {
  std::vector<Plan> plans;
  for (int depth = 0; depth <= kMaxSplits; ++depth) {
    // Each bit of `threes` says whether a level splits 3 ways or 2.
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
    // Its own split counts as a level.
    const bool six_way = threads == kSixWayThreads && blocks == threads && plan.depth < kMaxSplits;
    geometries.push_back({plan, blocks, six_way});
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
    products *= sub_products(ways);
    vectors /= ways;
  }
  return cost + products * (vectors * vectors + costs.leaf);
}

double dense_cost(int n) { return static_cast<double>(round_up(n, kLine) * n) / (kLine * kLine); }

// The matrix of a block is twice as long as its vector. The sub-products of a level run in turn, so
// they share the scratch of the levels below.
int split_scratch(const Geometry& geometry, int operand_planes, int sum_planes) {
  int words = geometry.six_way ? operand_planes * 2 * padded_size(geometry) / 3 : 0;
  int block = geometry.plan.size;
  for (const int ways : ways_of(geometry.plan)) {
    block /= ways;
    words +=
        block * (operand_planes * (vector_sums(ways) + 2 * ways) + sum_planes * sub_products(ways));
  }
  return words;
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

// See "Splitting" in docs/internals/bounds.md.
Headroom headroom(int n) {
  Headroom worst;
  // Past n / kLine threads the blocks are one vector wide, and nothing changes.
  for (int threads = 1; threads <= std::max(kSixWayThreads, n / kLine + 1); ++threads) {
    for (const Geometry& geometry : geometries_for(n, threads)) {
      const Plan& plan = geometry.plan;
      const int depth = plan.depth + (geometry.six_way ? 1 : 0);
      double terms = depth == 0 ? n : padded_size(geometry);
      for (const int ways : ways_of(plan)) terms *= split_growth(ways);
      if (geometry.six_way) terms *= split_growth(3);
      const int leaf = plan.size / pieces_of(plan);
      // With no split, one sum runs through all the rows, and in a six-way product through two
      // blocks of them. Otherwise each leaf starts its own, and the row blocks are added after.
      const int additions = depth == 0 ? n : plan.depth == 0 ? 2 * leaf : leaf + geometry.blocks;
      worst.terms = std::max(worst.terms, terms);
      worst.error = std::max(worst.error,
                             terms * (additions + kRoundingsPerSplit * depth + kRoundingsPerTerm));
    }
  }
  return worst;
}

}  // namespace pmns::detail
