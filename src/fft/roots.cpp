#include "fft/roots.hpp"

#include <bit>
#include <cassert>

#include "support/integers.hpp"

namespace pmns::detail {
namespace {

using Fixed = Roots::Fixed;
constexpr int kPoint = 192;

Fixed operator*(const Fixed& a, const Fixed& b) {
  return {(a.re * b.re - a.im * b.im) >> kPoint, (a.re * b.im + a.im * b.re) >> kPoint};
}

mpz_class over(const mpz_class& a, const mpz_class& b) { return (a << kPoint) / b; }

// z is never real. Taking the larger part first avoids cancellation.
Fixed square_root(const Fixed& z) {
  const mpz_class length = sqrt(z.re * z.re + z.im * z.im);
  const mpz_class larger = sqrt((length + abs(z.re)) << (kPoint - 1));
  const mpz_class smaller = over(z.im, 2 * larger);
  return z.re >= 0 ? Fixed{larger, smaller} : Fixed{smaller, larger};
}

Fixed inverse(const Fixed& z) {
  const mpz_class norm = (z.re * z.re + z.im * z.im) >> kPoint;
  return {over(z.re, norm), over(-z.im, norm)};
}

Fixed power_of(Fixed z, int exponent) {
  Fixed result{power_of_two(kPoint), 0};
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = result * z;
    if (exponent > 1) z = z * z;
  }
  return result;
}

// Of z, or of -z. A double gives 50 bits, and each of Newton's steps doubles that.
Fixed cube_root(const Fixed& z, bool negated) {
  const double scale = std::ldexp(1, kPoint);
  const Roots::Rounded guess =
      std::pow(Roots::Rounded(z.re.get_d(), z.im.get_d()) / scale, 1.0 / 3) * scale;
  Fixed w{guess.real(), guess.imag()};
  for (int step = 0; step < 3; ++step) {
    const Fixed other = z * inverse(w * w);
    w = {(2 * w.re + other.re) / 3, (2 * w.im + other.im) / 3};
  }
  return negated ? Fixed{-w.re, -w.im} : w;
}

double nearest(const mpz_class& x, int shift = 0) {
  const int dropped = std::max(bit_length(x) - 53, 1);
  const mpz_class kept = (x + power_of_two(dropped - 1)) >> static_cast<unsigned>(dropped);
  return std::ldexp(kept.get_d(), dropped - kPoint - shift);
}

Roots::Rounded nearest(const Fixed& z, int shift) {
  return {nearest(z.re, shift), nearest(z.im, shift)};
}

}  // namespace

Roots::Roots(const Polynomial& external, bool fused) : fused_(fused) {
  const std::size_t points = external.size() / 2;
  const mpz_class& a = external[points];
  t_ = {-a << (kPoint - 1), sqrt((4 * external[0] - a * a) << (2 * kPoint - 2))};
  // The w of an odd factor is i times that of the one before it, as radix 4 needs. Every w is above
  // the real axis, so factor f of 2^k has the first one's root times e^(2 pi i g / 2^k), where g is
  // f with its k bits reversed.
  twiddles_ = {{square_root(t_)}};
  while (2 * twiddles_.back().size() < points) {
    std::vector<Fixed> next;
    for (const Fixed& square : twiddles_.back()) {
      const Fixed w = square_root(square);
      next.insert(next.end(), {w, {-w.im, w.re}});
    }
    twiddles_.push_back(std::move(next));
  }
}

// The slope is taken from p as it is stored, so p and q each carry one rounding. A p of zero
// becomes 2^-128, which changes the row by far less than that.
StoredRow Roots::row(const mpz_class& p, const mpz_class& q) const {
  if (!fused_) return {nearest(p), nearest(q)};
  const double own = bit_length(p) > kPoint - 128 ? nearest(p) : 0x1p-128;
  return {own, nearest(over(q, mpz_class(std::ldexp(own, kPoint))))};
}

StoredRow Roots::twiddle(int stage, int factor, int radix, int power) const {
  const int stages = std::countr_zero(index(radix));
  const int first = factor << stages;  // of the factors that those stages leave
  const Fixed w = radix % 3 == 0 ? cube_root(twiddles_.back()[index(first / 2)], first % 2 != 0)
                                 : twiddles_[index(stage + stages - 1)][index(first / 2)];
  const Fixed z = power_of(w, power);
  return row(z.re, z.im);
}

StoredMap Roots::embedding(int radix, int power) const {
  const Fixed of_x = power_of(twiddles_[radix == 4 ? 1 : 0][0], power);
  const Fixed of_y = of_x * t_;
  return {row(of_x.re, of_y.re), row(of_y.im, of_x.im)};
}

StoredRow Roots::inverse_twiddle(int order, int power) const {
  const auto& stage = twiddles_[index(std::countr_zero(index(order)) - 1)];
  const Fixed z = power_of(stage[0] * inverse(stage[stage.size() / 2]), power);
  return row(z.re, z.im);
}

StoredMap Roots::unembedding(int points, int j, const Scaling& scaling) const {
  const Fixed& root = twiddles_[index(std::countr_zero(index(points)) - 1)][0];
  const Fixed scale{power_of_two(kPoint + scaling.shift) / scaling.divisor, 0};
  const Fixed m = power_of(inverse(root), scaling.over_t ? j + points : j) * scale;
  // y = Im(m z) / Im t, and x = Re(m z) - y Re t.
  const Fixed y{over(m.re, t_.im), over(m.im, t_.im)};
  const Fixed y_times_t = y * Fixed{t_.re, 0};
  return {row(m.re - y_times_t.im, -m.im - y_times_t.re), row(y.re, y.im)};
}

std::vector<Roots::Rounded> Roots::spectrum(const Polynomial& x, int shift) const {
  const std::size_t points = x.size() / 2;
  std::vector<Fixed> z;
  z.reserve(points);
  for (std::size_t j = 0; j < points; ++j) {
    z.push_back({(x[j] << kPoint) + x[j + points] * t_.re, x[j + points] * t_.im});
  }
  std::size_t distance = points;
  for (const auto& stage : twiddles_) {
    distance /= 2;
    assert(distance > 0);  // There are log2(points) stages.
    for (std::size_t j = 0; j < points; ++j) {
      if ((j & distance) != 0) continue;
      const Fixed turned = z[j + distance] * stage[j / (2 * distance)];
      z[j + distance] = {z[j].re - turned.re, z[j].im - turned.im};
      z[j] = {z[j].re + turned.re, z[j].im + turned.im};
    }
  }
  std::vector<Rounded> values;
  values.reserve(points);
  for (const Fixed& value : z) values.push_back(nearest(value, shift));
  return values;
}

}  // namespace pmns::detail
