// Complex vectors, and the butterflies of every transform.
// docs/spectral.md bounds their rounding errors, operation by operation: change both or neither.
//
// A forward butterfly of radix k splits a remainder modulo X^km - w^k into those modulo X^m - w u,
// for each k-th root of unity u. Its twiddles are w to w^(k-1). The inverse one takes their
// inverses, and leaves k times what the forward one was given.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

/// Whether `mul_add` rounds once.
#if defined(__AVX2__) || defined(__aarch64__)
inline constexpr bool kFusedMultiplyAdd = true;
#else
inline constexpr bool kFusedMultiplyAdd = false;
#endif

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

/// A stored twiddle of modulus 1, read as its inverse.
struct __attribute__((may_alias)) Conjugate {
  Reals re;
  Reals im;
};

PMNS_INLINE Complex operator*(const Complex& a, const Conjugate& b) {
  return {mul_add(a.im, b.im, a.re * b.re), mul_sub(a.re, b.im, a.im * b.re)};
}

PMNS_INLINE void add_and_subtract(Complex& x, Complex& y) {
  const Complex difference = x - y;
  x = x + y;
  y = difference;
}

/// x + w y and x - w y
PMNS_INLINE void turn_and_add(Complex& x, Complex& y, const Complex& w) {
  y = y * w;
  add_and_subtract(x, y);
}

/// A stored twiddle that asks for six operations in place of those eight, where they are FMAs.
struct __attribute__((may_alias)) Fused : Complex {};

PMNS_INLINE void turn_and_add(Complex& x, Complex& y, const Fused& w) {
  if constexpr (kFusedMultiplyAdd) {
    Complex sum = x;
    add_product(sum, y, w);
    y = {mul_add(x.re, splat(2.0), -sum.re), mul_add(x.im, splat(2.0), -sum.im)};
    x = sum;
  } else {
    turn_and_add(x, y, static_cast<const Complex&>(w));
  }
}

template <bool Inverse, class Twiddle>
PMNS_INLINE void butterfly(Complex& x, Complex& y, const Twiddle* w) {
  if constexpr (Inverse) {
    add_and_subtract(x, y);
    y = y * w[0];
  } else {
    turn_and_add(x, y, w[0]);
  }
}

/// sin(pi / 3), rounded once.
inline constexpr double kSin60 = 0.86602540378443864676372317;

template <bool Inverse, class Twiddle>
PMNS_INLINE void butterfly(Complex& a, Complex& b, Complex& c, const Twiddle* w) {
  const auto turn = [&]() PMNS_LAMBDA {
    b = b * w[0];
    c = c * w[1];
  };
  if constexpr (!Inverse) turn();
  add_and_subtract(b, c);
  const Complex middle = {mul_sub(b.re, splat(0.5), a.re), mul_sub(b.im, splat(0.5), a.im)};
  const Reals sine = splat(Inverse ? -kSin60 : kSin60);
  a = a + b;
  b = {mul_sub(c.im, sine, middle.re), mul_add(c.re, sine, middle.im)};
  c = {mul_add(c.im, sine, middle.re), mul_sub(c.re, sine, middle.im)};
  if constexpr (Inverse) turn();
}

/// Two stages of radix 2, whose twiddles are w^2, and then w and iw.
template <bool Inverse, class Twiddle>
PMNS_INLINE void butterfly(Complex& a, Complex& b, Complex& c, Complex& d, const Twiddle* w) {
  if constexpr (Inverse) {
    add_and_subtract(a, b);
    const Complex over_i = {c.im - d.im, d.re - c.re};
    c = c + d;
    d = over_i;
    add_and_subtract(a, c);
    add_and_subtract(b, d);
    b = b * w[0];
    c = c * w[1];
    d = d * w[2];
  } else {
    b = b * w[0];
    turn_and_add(a, c, w[1]);
    d = d * w[2];
    add_and_subtract(b, d);
    add_and_subtract(a, b);
    const Complex plus_i = {c.re - d.im, c.im + d.re};
    d = {c.re + d.im, c.im - d.re};
    c = plus_i;
  }
}

}  // namespace pmns::detail::PMNS_TARGET
