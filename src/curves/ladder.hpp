// Montgomery's ladder on a Weierstrass curve, in Jacobian coordinates that share a Z which is never
// computed. A bit takes 12 products, as in the co-Z ladder of Kim, Choe, Kim, Kim and Hong.
#pragma once
#include "curves/values.hpp"

namespace pmns::detail::curves {

/// The state is two points R and Q, whose difference D = R - Q is the base or its opposite. It
/// holds the x of R less that of D, the y of R, the same two for Q, the y of D, and the slope of
/// the line through Q, D and -R.
template <class Field>
struct Ladder {
  using F = Budgeted<Field, kWeierstrassBudget>;
  template <int Magnitude>
  using In = View<F, Magnitude>;

  static void store(Word* state, In<3> xr, In<3> xq, In<1> yd, In<4> slope) {
    put<3>(state, 0, xr);
    put<2>(state, 1, -(yd + slope * xr));
    put<3>(state, 2, xq);
    put<2>(state, 3, yd + slope * xq);
    put<1>(state, 4, yd);
    put<4>(state, 5, slope);
  }

  // R = 2P and Q = P, with Z = 2y.
  static void start(const Context& c, Word* state, const Word* base) {
    const In<1> x(c, base, 0), y(c, base, 1);
    const auto zz = square(doubled(y));
    const auto slope = tripled(square(x)) + constant<F, kA>(c);
    store(state, square(slope) - tripled(x) * zz, constant<F, kZero>(c), zz * doubled(y) * y,
          slope);
  }

  // (R, Q) becomes (2R, R + Q), and Z gains the factor 2 y_R (x_R - x_Q).
  static void step(const Context& c, Word* state) {
    const In<3> xr(c, state, 0), xq(c, state, 2);
    const In<2> yr(c, state, 1), yq(c, state, 3);
    const auto e = xr - xq;
    const auto ee = square(e);
    const auto k = doubled(yr) * yr;
    const auto a = doubled(yr) * yq;
    const auto s = xr * ee;
    const auto t = doubled(k + a) * s - doubled(k) * (e * ee);
    store(state, square(s) + t, -(doubled(a) * doubled(k)), k * t, a - k + s);
  }

  // Gives R, if D is the base. The x of D is the base's times Z^2, and its y the base's times Z^3.
  // That x is not zero, and the three on a line add up to the slope's square.
  static void end(const Context& c, Word* point, const Word* state, const Word* base) {
    const In<3> xr(c, state, 0), xq(c, state, 2);
    const In<1> yd(c, state, 4), one = constant<F, kOne>(c);
    const auto three_xd = (square(In<4>(c, state, 5)) - xr - xq) * one;
    put<2>(point, 0, (three_xd + tripled(xr * one)) * yd * In<1>(c, base, 0));
    put<2>(point, 1, In<2>(c, state, 1) * three_xd * In<1>(c, base, 1));
    put<2>(point, 2, three_xd * yd);
  }
};

/// Lanes serve only buckets, and need none.
template <class F>
constexpr LadderFormulas ladder_formulas() {
  if constexpr (F::kWidth == 1) return {Ladder<F>::start, Ladder<F>::step, Ladder<F>::end};
  return {};
}

}  // namespace pmns::detail::curves
