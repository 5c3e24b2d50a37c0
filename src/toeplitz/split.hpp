// Toeplitz vector-matrix products by recursive splitting, for every ring.
//
// The matrix is t[j - i]. Cut into blocks of order h, block (i, j) is the Toeplitz matrix T(j - i)
// that starts at t + (j - i) h. The formulas are in docs/methods.md.
#pragma once
#include "simd/products.hpp"
#include "toeplitz/kernels.hpp"

namespace pmns::detail::PMNS_TARGET {

inline constexpr int kNone = 9;

/// (x[block] + x[plus]) * (T(diagonal) - T(minus[0]) - T(minus[1]))
struct SubProduct {
  int block;
  int plus;
  int diagonal;
  int minus[2];
};

/// Block j of the result is the sum of the sub-products that kSums[j] lists.
template <int Ways>
struct Split;

template <>
struct Split<2> {
  static constexpr int kCount = 3;
  static constexpr SubProduct kProducts[kCount] = {
      {0, 1, 0, {kNone, kNone}}, {1, kNone, -1, {0, kNone}}, {0, kNone, 1, {0, kNone}}};
  static constexpr int kSums[2][2] = {{0, 1}, {0, 2}};
};

template <>
struct Split<3> {
  static constexpr int kCount = 6;
  static constexpr SubProduct kProducts[kCount] = {
      {0, 2, 0, {kNone, kNone}}, {0, 1, 1, {kNone, kNone}}, {1, 2, -1, {kNone, kNone}},
      {2, kNone, -2, {0, -1}},   {1, kNone, 0, {1, -1}},    {0, kNone, 2, {0, 1}}};
  static constexpr int kSums[3][3] = {{0, 2, 3}, {1, 2, 4}, {0, 1, 5}};
};

struct Factors {
  View x;
  View t;
};

template <Ring R>
PMNS_INLINE Factors factors_of(const SubProduct& product, View x, View t, int h, Arena& arena) {
  using Lanes = typename R::Lanes;
  Factors factors{x.from(product.block * h), t.from(product.diagonal * h)};
  if (product.plus != kNone) {
    factors.x = arena.take(kInPlanes<R>, h);
    for (int i = 0; i < h; i += kLanes) {
      PMNS_UNROLL
      for (int k = 0; k < kInPlanes<R>; ++k) {
        store(factors.x.at(k, i), load<Lanes>(x.at(k, product.block * h + i)) +
                                      load<Lanes>(x.at(k, product.plus * h + i)));
      }
    }
    return factors;
  }
  factors.t = arena.take(kInPlanes<R>, 2 * h).from(h);
  for (int i = -h; i < h; i += kLanes) {
    PMNS_UNROLL
    for (int k = 0; k < kInPlanes<R>; ++k) {
      auto entry = load<Lanes>(t.at(k, product.diagonal * h + i));
      PMNS_UNROLL
      for (const int minus : product.minus) {
        if (minus != kNone) entry -= load<Lanes>(t.at(k, minus * h + i));
      }
      store(factors.t.at(k, i), entry);
    }
  }
  return factors;
}

/// Joins the sub-products, which lie one after another in `products`.
template <Ring R, int Ways>
PMNS_INLINE void join(View out, View products, int h, bool add) {
  using Lanes = typename R::Lanes;
  for (int i = 0; i < h; i += kLanes) {
    PMNS_UNROLL
    for (int k = 0; k < kOutPlanes<R>; ++k) {
      Lanes parts[static_cast<std::size_t>(Split<Ways>::kCount)];
      PMNS_UNROLL
      for (int p = 0; p < Split<Ways>::kCount; ++p)
        parts[p] = load<Lanes>(products.at(k, p * h + i));
      PMNS_UNROLL
      for (int j = 0; j < Ways; ++j) {
        Lanes sum = parts[Split<Ways>::kSums[j][0]];
        PMNS_UNROLL
        for (int p = 1; p < Ways; ++p) sum += parts[Split<Ways>::kSums[j][p]];
        if (add) sum += load<Lanes>(out.at(k, j * h + i));
        store(out.at(k, j * h + i), sum);
      }
    }
  }
}

/// A plan, part of the way down.
struct Level {
  const int* ways;
  int depth;
  int size;
};

template <Ring R, int Ways>
void split_product(View out, View x, View t, const Level& level, bool add, Arena arena);

/// out = (add ? out : 0) + x * t. `split_scratch` in toeplitz/plan.hpp counts its use of the arena.
template <Ring R>
PMNS_INLINE void square_product(View out, View x, View t, const Level& level, bool add,
                                Arena arena) {
  if (level.depth == 0) {
    toeplitz_leaf<R>(out, x, t, level.size, add);
  } else if (*level.ways == 2) {
    split_product<R, 2>(out, x, t, level, add, arena);
  } else {
    split_product<R, 3>(out, x, t, level, add, arena);
  }
}

template <Ring R, int Ways>
PMNS_NOINLINE void split_product(View out, View x, View t, const Level& level, bool add,
                                 Arena arena) {
  constexpr int kCount = Split<Ways>::kCount;
  const int h = level.size / Ways;
  // All the factors come first: an unaligned load stalls behind the stores that it straddles.
  Factors factors[static_cast<std::size_t>(kCount)];
  PMNS_UNROLL
  for (int p = 0; p < kCount; ++p) {
    factors[p] = factors_of<R>(Split<Ways>::kProducts[p], x, t, h, arena);
  }
  const View products = arena.take(kOutPlanes<R>, kCount * h);
  const Level next{level.ways + 1, level.depth - 1, h};
  PMNS_ROLLED
  for (int p = 0; p < kCount; ++p) {
    square_product<R>(products.from(p * h), factors[p].x, factors[p].t, next, false, arena);
  }
  join<R, Ways>(out, products, h, add);
}

/// Column block `column` of x * t, over the row blocks from `first` up to `last`. Row block 0
/// overwrites `out`, and the others add to it.
template <Ring R>
PMNS_INLINE void block_product(View out, View x, View t, const Plan& plan, int column, int first,
                               int last, Arena arena) {
  const Level level{plan.ways, plan.depth, plan.size};
  for (int row = first; row < last; ++row) {
    square_product<R>(out.from(column * plan.size), x.from(row * plan.size),
                      t.from((column - row) * plan.size), level, row != 0, arena);
  }
}

}  // namespace pmns::detail::PMNS_TARGET
