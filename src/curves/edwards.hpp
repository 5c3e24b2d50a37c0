// a x^2 + y^2 = 1 + d x^2 y^2, by the unified formulas of Hisil, Wong, Carter and Dawson, "Twisted
// Edwards curves revisited". They fail only outside the points of odd order, and never if a is a
// square and d is not. docs/internals/curves.md has the costs.
#pragma once
#include "curves/values.hpp"

namespace pmns::detail::curves {

/// A point, and a chain too, is (X : Y : Z : T) with T = XY/Z. A base is ((y - x)/2, (y + x)/2,
/// dxy): the coordinates of EdMSM, halved so that a sum needs no 2Z. All have magnitude 1.
template <class Field>
struct Edwards {
  using F = Budgeted<Field, kEdwardsBudget>;
  template <int Magnitude>
  using In = View<F, Magnitude>;

  static void make_base(const Context& c, Word* base, const Word* affine_x, const Word* affine_y) {
    const In<1> x(c, affine_x), y(c, affine_y);
    put<1>(base, 0, (y - x) * constant<F, kHalf>(c));
    put<1>(base, 1, (y + x) * constant<F, kHalf>(c));
    put<1>(base, 2, x * y * constant<F, kD>(c));
  }

  static void negate_base(const Context& c, Word* base, LaneMask lanes) {
    const auto minus = copy_of(In<1>(c, base, 0));
    put_where<1>(base, 0, In<1>(c, base, 1), lanes);
    put_where<1>(base, 1, minus, lanes);
    put_where<1>(base, 2, -In<1>(c, base, 2), lanes);
  }

  static void negate(const Context& c, Word* point, LaneMask lanes) {
    put_where<1>(point, 0, -In<1>(c, point, 0), lanes);
    put_where<1>(point, 3, -In<1>(c, point, 3), lanes);
  }

  // Adds the point whose Y - X, Y + X and 2dT are given, up to one factor. zz is 2 Z1 Z2, with the
  // same factor.
  template <int M>
  [[gnu::always_inline]] static void add_parts(Word* point, In<M> minus, In<M> plus, In<1> t2,
                                               In<1> zz) {
    const Context& c = zz.context;
    const In<1> x(c, point, 0), y(c, point, 1), t(c, point, 3);
    const auto low = (y - x) * minus;
    const auto high = (y + x) * plus;
    const auto tt = t * t2;
    const auto e = high - low;
    const auto f = zz - tt;
    const auto g = zz + tt;
    const auto store = [&](const auto& h) {
      put<1>(point, 0, e * f);
      put<1>(point, 1, g * h);
      put<1>(point, 2, f * g);
      put<1>(point, 3, e * h);
    };
    if (c.shape == Shape::minus_one) {
      store(high + low);
    } else {
      store(high + low - x * (plus - minus) * constant<F, kAPlusOne>(c));
    }
  }

  static void add(const Context& c, Word* point, const Word* other) {
    const In<1> x(c, other, 0), y(c, other, 1), z(c, other, 2), t(c, other, 3);
    add_parts<2>(point, y - x, y + x, t * constant<F, kTwoD>(c), doubled(z) * In<1>(c, point, 2));
  }

  [[gnu::noinline]] static void add_base(const Context& c, Word* point, const Word* base) {
    add_parts<1>(point, In<1>(c, base, 0), In<1>(c, base, 1), In<1>(c, base, 2),
                 In<1>(c, point, 2));
  }

  // A doubling does not read T, so only the last one computes it.
  static void twice(const Context& c, Word* point, int count) {
    const In<1> x(c, point, 0), y(c, point, 1), z(c, point, 2);
    for (int i = 1; i <= count; ++i) {
      const auto xx = square(x);
      const auto yy = square(y);
      const auto zz = square(z);
      const auto e = doubled(x) * y;
      const auto minus_a_xx = [&](In<1> m) {
        const auto g = yy - m;
        const auto h = yy + m;
        const auto f = doubled(zz) - g;
        put<1>(point, 0, e * f);
        put<1>(point, 1, g * h);
        put<1>(point, 2, f * g);
        if (i == count) put<1>(point, 3, e * h);
      };
      if (c.shape == Shape::minus_one) {
        minus_a_xx(xx);
      } else {
        minus_a_xx(-xx * constant<F, kA>(c));
      }
    }
  }

  static void chain_start(const Context& c, Word* chain, const Word* base) {
    put<1>(chain, 0, constant<F, kZero>(c));
    put<1>(chain, 1, constant<F, kOne>(c));
    put<1>(chain, 2, constant<F, kOne>(c));
    put<1>(chain, 3, constant<F, kZero>(c));
    add_base(c, chain, base);
  }

  static void chain_end(const Context& /*context*/, Word* /*chain*/) {}

  static constexpr Formulas kFormulas = {.point_elements = 4,
                                         .base_elements = 3,
                                         .make_base = make_base,
                                         .negate_base = negate_base,
                                         .negate = negate,
                                         .add = add,
                                         .add_base = add_base,
                                         .twice = twice,
                                         .chain_start = chain_start,
                                         .chain_twice = twice,
                                         .chain_add = add_base,
                                         .chain_end = chain_end};
};

}  // namespace pmns::detail::curves
