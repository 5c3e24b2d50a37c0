// Complex vectors, and the butterflies of every transform.
// docs/internals/spectral.md bounds their rounding errors, operation by operation: change both or
// neither.
//
// A butterfly of radix k splits a remainder modulo X^km - w^k into those modulo X^m - w u, for each
// k-th root of unity u. Its twiddles are w to w^(k-1).
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

struct __attribute__((may_alias)) Complex {
  Reals re;
  Reals im;
};

PMNS_INLINE Complex operator+(const Complex& a, const Complex& b) {
  return {a.re + b.re, a.im + b.im};
}

PMNS_INLINE Complex operator-(const Complex& a, const Complex& b) {
  return {a.re - b.re, a.im - b.im};
}

PMNS_INLINE Complex operator*(const Complex& a, const Complex& b) {
  return {mul_sub(a.im, b.im, a.re * b.re), mul_add(a.im, b.re, a.re * b.im)};
}

PMNS_INLINE void add_product(Complex& sum, const Complex& a, const Complex& b) {
  sum.re = mul_sub(a.im, b.im, mul_add(a.re, b.re, sum.re));
  sum.im = mul_add(a.im, b.re, mul_add(a.re, b.im, sum.im));
}

PMNS_INLINE Complex held(const Complex& a) { return {held(a.re), held(a.im)}; }

PMNS_INLINE void add_and_subtract(Complex& x, Complex& y) {
  const Complex difference = x - y;
  x = x + y;
  y = difference;
}

// The three types below multiply by stored constants in two steps. With FMA, p u + q v is stored as
// p and q / p: `sheared` forms u + (q / p) v, and the scaling by p then joins the next sum for
// free. Without FMA it is stored as p and q, and `sheared` does all the work.

PMNS_INLINE Reals lead(Reals x, Reals p) { return kFusedMultiplyAdd ? x : x * p; }

/// Any map that is linear over the reals.
struct __attribute__((may_alias)) Map {
  Complex own;    ///< p, by which each part of the result takes the same part
  Complex other;  ///< q, by which it takes the other

  // Part by part: for AVX2, GCC copies a whole Complex through the stack, 16 bytes at a time.
  [[nodiscard]] PMNS_INLINE Complex scale() const { return {own.re, own.im}; }
  [[nodiscard]] PMNS_INLINE Complex sheared(const Complex& z) const {
    return {mul_add(z.im, other.re, lead(z.re, own.re)),
            mul_add(z.re, other.im, lead(z.im, own.im))};
  }
};

/// The product with p + iq.
struct __attribute__((may_alias)) Twiddle {
  Reals own;
  Reals other;

  [[nodiscard]] PMNS_INLINE Complex scale() const { return {own, own}; }
  [[nodiscard]] PMNS_INLINE Complex sheared(const Complex& z) const {
    return {mul_sub(z.im, other, lead(z.re, own)), mul_add(z.re, other, lead(z.im, own))};
  }
};

/// The product with p - iq, which is the inverse of a Twiddle of modulus 1.
struct __attribute__((may_alias)) Conjugate : Twiddle {
  [[nodiscard]] PMNS_INLINE Complex sheared(const Complex& z) const {
    return {mul_add(z.im, other, lead(z.re, own)), mul_sub(z.re, other, lead(z.im, own))};
  }
};

/// The twiddle 1.
struct Unit {};

PMNS_INLINE Complex turned(const Complex& z, Unit /*w*/) { return z; }

template <class Constant>
PMNS_INLINE Complex turned(const Complex& z, const Constant& w) {
  const Complex y = w.sheared(z);
  if constexpr (!kFusedMultiplyAdd) return y;
  return {y.re * w.scale().re, y.im * w.scale().im};
}

/// x + w z
template <class Constant>
PMNS_INLINE Complex plus_turned(const Complex& x, const Complex& z, const Constant& w) {
  const Complex y = w.sheared(z);
  if constexpr (!kFusedMultiplyAdd) return x + y;
  return {mul_add(y.re, w.scale().re, x.re), mul_add(y.im, w.scale().im, x.im)};
}

PMNS_INLINE void butterfly(Complex& x, Complex& y, Unit /*w*/) { add_and_subtract(x, y); }

/// x + w y and x - w y, in six operations with FMA.
template <class Constant>
PMNS_INLINE void butterfly(Complex& x, Complex& y, const Constant& w) {
  y = w.sheared(y);
  if constexpr (!kFusedMultiplyAdd) return add_and_subtract(x, y);
  const Complex p = w.scale();
  const Complex difference = {mul_sub(y.re, p.re, x.re), mul_sub(y.im, p.im, x.im)};
  x = {mul_add(y.re, p.re, x.re), mul_add(y.im, p.im, x.im)};
  y = difference;
}

/// Two stages, whose twiddles are w^2, and then w and iw, or -iw for an inverse transform. Eight of
/// its 24 operations are plain sums, which leaves work for the ports of Zen that cannot multiply.
template <bool Inverse, class Constant>
PMNS_INLINE void butterfly(Complex& a, Complex& b, Complex& c, Complex& d, const Constant& w1,
                           const Constant& w2, const Constant& w3) {
  b = turned(b, w1);
  butterfly(a, c, w2);
  butterfly(b, d, w3);
  add_and_subtract(a, b);
  const Complex plus_i = {c.re - d.im, c.im + d.re};
  const Complex minus_i = {c.re + d.im, c.im - d.re};
  c = Inverse ? minus_i : plus_i;
  d = Inverse ? plus_i : minus_i;
}

}  // namespace pmns::detail::PMNS_TARGET
