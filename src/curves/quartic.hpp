// y^2 = d x^4 + 2 a x^2 + 1, by the formulas of Hisil, Wong, Carter and Dawson, "Jacobi quartic
// curves revisited". They fail only outside the points of odd order, and never if d is no square.
#pragma once
#include "curves/values.hpp"

namespace pmns::detail::curves {

/// A point, and a chain too, is (X : Y : Z : T) with T = X^2/Z. A base is (x, y, x^2). Y has
/// magnitude 2, and the others 1.
template <class Field>
struct Quartic {
  using F = Budgeted<Field, kWeierstrassBudget>;
  template <int Magnitude>
  using In = View<F, Magnitude>;

  static void make_base(const Context& c, Word* base, const Word* x, const Word* y) {
    put<1>(base, 0, In<1>(c, x));
    put<1>(base, 1, In<1>(c, y));
    put<1>(base, 2, square(In<1>(c, x)));
  }

  static void negate(const Context& c, Word* point, LaneMask lanes) {
    put_where<1>(point, 0, -In<1>(c, point, 0), lanes);
  }

  // zz is Z1 Z2, and tz is T1 Z2 + Z1 T2. Both are read before the point is written.
  [[gnu::noinline]] static void finish_sum(Word* point, In<1> x2, In<2> y2, In<1> tt, In<1> zz,
                                           In<3> tz) {
    const Context& c = zz.context;
    const In<1> x1(c, point, 0);
    const In<2> y1(c, point, 1);
    const auto xx = x1 * x2;
    const auto yy = y1 * y2;
    const auto xy = (x1 + y1) * (x2 + y2) - (xx + yy);
    const auto t = square(xy);
    const auto q = yy + constant<F, kTwoA>(c) * xx;
    const auto store = [&](In<2> minus, In<2> y) {
      put<1>(point, 0, xy * minus);
      put<2>(point, 1, y);
      put<1>(point, 2, square(minus));
      put<1>(point, 3, t);
    };
    if (c.shape == Shape::one) return store(zz - tt, (zz + tt + doubled(xx)) * (q + tz) - t);
    const auto d_tt = constant<F, kD>(c) * tt;
    store(zz - d_tt, (zz + d_tt) * q + constant<F, kTwoD>(c) * xx * tz);
  }

  static void add(const Context& c, Word* point, const Word* other) {
    const In<1> z1(c, point, 2), t1(c, point, 3), z2(c, other, 2), t2(c, other, 3);
    const auto tt = t1 * t2;
    const auto zz = z1 * z2;
    finish_sum(point, In<1>(c, other, 0), In<2>(c, other, 1), tt, zz,
               (t1 + z1) * (t2 + z2) - (tt + zz));
  }

  static void add_base(const Context& c, Word* point, const Word* base) {
    const In<1> z1(c, point, 2), t1(c, point, 3), t2(c, base, 2);
    finish_sum(point, In<1>(c, base, 0), In<1>(c, base, 1), t1 * t2, z1, t1 + z1 * t2);
  }

  // A doubling does not read T, so only the last one computes it.
  static void twice(const Context& c, Word* point, int count) {
    const In<1> x(c, point, 0), z(c, point, 2);
    const In<2> y(c, point, 1);
    for (int i = 1; i <= count; ++i) {
      const auto yy = square(y);
      const auto e = doubled(x) * y;
      const auto f = yy - constant<F, kTwoA>(c) * square(x);
      const auto g = doubled(square(z)) - f;
      const auto gg = square(g);
      put<1>(point, 0, e * g);
      put<2>(point, 1, doubled(yy) * f - gg);
      put<1>(point, 2, gg);
      if (i == count) put<1>(point, 3, square(e));
    }
  }

  static void chain_start(const Context& c, Word* chain, const Word* base) {
    put<1>(chain, 0, In<1>(c, base, 0));
    put<2>(chain, 1, In<1>(c, base, 1));
    put<1>(chain, 2, constant<F, kOne>(c));
    put<1>(chain, 3, In<1>(c, base, 2));
  }

  static void chain_end(const Context& /*context*/, Word* /*chain*/) {}

  static constexpr Formulas kFormulas = {.point_elements = 4,
                                         .base_elements = 3,
                                         .make_base = make_base,
                                         .negate_base = negate,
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
