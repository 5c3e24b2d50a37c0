// y^2 = x^3 + a x + b. docs/internals/curves.md has the costs.
#pragma once
#include "curves/values.hpp"

namespace pmns::detail::curves {

/// A point is (X : Y : Z) with x = X/Z, each of magnitude 2. A base is (x, y). A chain is
/// Jacobian: (X, W, Z) with x = X/Z^2 and 2y = W/Z^3, of magnitudes 4, 2 and 1. Keeping 2y spares
/// the multiples of 4 and 8 that would pass the budget.
template <class Field>
struct Weierstrass {
  using F = Budgeted<Field, kWeierstrassBudget>;
  template <int Magnitude>
  using In = View<F, Magnitude>;

  static void make_base(const Context& c, Word* base, const Word* x, const Word* y) {
    put<1>(base, 0, In<1>(c, x));
    put<1>(base, 1, In<1>(c, y));
  }

  static void negate_base(const Context& c, Word* base, LaneMask lanes) {
    put_where<1>(base, 1, -In<1>(c, base, 1), lanes);
  }

  static void negate(const Context& c, Word* point, LaneMask lanes) {
    put_where<2>(point, 1, -In<2>(c, point, 1), lanes);
  }

  // The addition law of Renes, Costello and Batina, "Complete addition formulas for prime order
  // elliptic curves". It fails only if the two points differ by one of order 2. xx is X1 X2, xy is
  // X1 Y2 + X2 Y1, and so on.
  [[gnu::noinline]] static void finish_sum(Word* point, In<1> xx, In<1> yy, In<2> zz, In<3> xy,
                                           In<3> xz, In<3> yz) {
    const Context& c = xx.context;
    const auto three_b = constant<F, kThreeB>(c);
    const auto store = [&](const auto& u, const auto& v, const auto& w) {
      const auto minus = yy - u;
      const auto plus = yy + u;
      put<2>(point, 0, xy * minus - yz * w);
      put<2>(point, 1, plus * minus + v * w);
      put<2>(point, 2, yz * plus + xy * v);
    };
    if (c.shape == Shape::zero) {
      store(three_b * zz, tripled(xx), three_b * xz);
    } else {
      const auto a = constant<F, kA>(c);
      const auto a_zz = a * zz;
      store(a * xz + three_b * zz, tripled(xx) + a_zz, a * (xx - a_zz) + three_b * xz);
    }
  }

  static void add(const Context& c, Word* point, const Word* other) {
    const In<2> x1(c, point, 0), y1(c, point, 1), z1(c, point, 2);
    const In<2> x2(c, other, 0), y2(c, other, 1), z2(c, other, 2);
    const auto xx = x1 * x2;
    const auto yy = y1 * y2;
    const auto zz = z1 * z2;
    finish_sum(point, xx, yy, zz, (x1 + y1) * (x2 + y2) - (xx + yy),
               (x1 + z1) * (x2 + z2) - (xx + zz), (y1 + z1) * (y2 + z2) - (yy + zz));
  }

  static void add_base(const Context& c, Word* point, const Word* base) {
    const In<2> x1(c, point, 0), y1(c, point, 1), z1(c, point, 2);
    const In<1> x2(c, base, 0), y2(c, base, 1);
    const auto xx = x1 * x2;
    const auto yy = y1 * y2;
    // finish_sum is done with Z before it stores.
    finish_sum(point, xx, yy, z1, (x1 + y1) * (x2 + y2) - (xx + yy), x2 * z1 + x1, y2 * z1 + y1);
  }

  static void twice(const Context& c, Word* point, int count) {
    const In<2> x(c, point, 0), y(c, point, 1), z(c, point, 2);
    put<4>(point, 0, x * z);
    put<2>(point, 1, doubled(y) * square(z));
    chain_twice(c, point, count);
    chain_end(c, point);
  }

  static void chain_start(const Context& c, Word* chain, const Word* base) {
    put<4>(chain, 0, In<1>(c, base, 0));
    put<2>(chain, 1, doubled(In<1>(c, base, 1)));
    put<1>(chain, 2, constant<F, kOne>(c));
  }

  // It takes a Z of magnitude 2, for `twice`.
  [[gnu::noinline]] static void chain_twice(const Context& c, Word* chain, int count) {
    const In<4> x(c, chain, 0);
    const In<2> w(c, chain, 1), z(c, chain, 2);
    const auto with_slope = [&](In<4> slope) __attribute__((always_inline)) {
      const auto ww = square(w);
      const auto slope_squared = square(slope);
      const auto t = x * ww;
      put<1>(chain, 2, w * z);
      const auto wwww = square(ww);
      const auto x3 = slope_squared - doubled(t);
      put<4>(chain, 0, x3);
      put<2>(chain, 1, doubled(slope) * (t - x3) - wwww);
    };
    for (int i = 0; i < count; ++i) {
      if (c.shape == Shape::zero) {
        with_slope(tripled(square(x)));
      } else if (c.shape == Shape::minus_three) {
        const auto zz = square(z);
        with_slope(tripled((x - zz) * (x + zz)));
      } else {
        with_slope(tripled(square(x)) + constant<F, kA>(c) * square(square(z)));
      }
    }
  }

  // Equal or opposite points give h = 0, and so Z = 0 from then on.
  static void chain_add(const Context& c, Word* chain, const Word* base) {
    const In<4> x(c, chain, 0);
    const In<2> w(c, chain, 1);
    const In<1> z(c, chain, 2), x2(c, base, 0), y2(c, base, 1);
    const auto zz = square(z);
    const auto h = x2 * zz - x;
    const auto r = doubled(y2) * (z * zz) - w;
    const auto i = doubled(doubled(square(h)));
    const auto j = h * i;
    const auto v = x * i;
    const auto x3 = square(r) - j - doubled(v);
    put<2>(chain, 1, doubled(r) * (v - x3) - doubled(w) * j);
    put<1>(chain, 2, doubled(z) * h);
    put<4>(chain, 0, x3);
  }

  [[gnu::noinline]] static void chain_end(const Context& c, Word* chain) {
    const In<4> x(c, chain, 0);
    const In<1> z(c, chain, 2);
    const auto two_z = doubled(z);
    put<2>(chain, 0, x * two_z);
    put<2>(chain, 2, square(z) * two_z);
  }

  static constexpr Formulas kFormulas = {.point_elements = 3,
                                         .base_elements = 2,
                                         .make_base = make_base,
                                         .negate_base = negate_base,
                                         .negate = negate,
                                         .add = add,
                                         .add_base = add_base,
                                         .twice = twice,
                                         .chain_start = chain_start,
                                         .chain_twice = chain_twice,
                                         .chain_add = chain_add,
                                         .chain_end = chain_end};
};

}  // namespace pmns::detail::curves
