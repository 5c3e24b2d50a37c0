#include "fft/roots.hpp"

#include <cassert>
#include <cmath>

#include "support/integers.hpp"

namespace pmns::detail {
namespace {

using Fixed = Roots::Fixed;
constexpr unsigned kPoint = 192;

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
  return std::ldexp(kept.get_d(), dropped - static_cast<int>(kPoint) - shift);
}

Roots::Rounded nearest(const Fixed& z, int shift = 0) {
  return {nearest(z.re, shift), nearest(z.im, shift)};
}

}  // namespace

Roots::Roots(const Polynomial& external) {
  const std::size_t points = external.size() / 2;
  const mpz_class& a = external[points];
  t_ = {-a << (kPoint - 1), sqrt((4 * external[0] - a * a) << (2 * kPoint - 2))};
  // The w of an odd factor is i times that of the one before it, as radix 4 needs.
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

Roots::Rounded Roots::twiddle(int stage, int factor, int radix, int power) const {
  const Fixed w = radix == 3   ? cube_root(twiddles_.back()[index(factor / 2)], factor % 2 != 0)
                  : radix == 4 ? twiddles_[index(stage + 1)][index(2 * factor)]
                               : twiddles_[index(stage)][index(factor)];
  Fixed z = w;
  for (int i = 1; i < std::abs(power); ++i) z = z * w;
  return nearest(power > 0 ? z : inverse(z));
}

Roots::Rounded Roots::t() const { return nearest(t_); }

double Roots::shear() const { return nearest(over(-t_.re, t_.im)); }

double Roots::inverse_of_imaginary() const { return nearest(over(mpz_class(1) << kPoint, t_.im)); }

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
