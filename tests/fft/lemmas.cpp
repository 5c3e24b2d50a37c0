#include "tests/fft/lemmas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "fft/stages.hpp"
#include "support/integers.hpp"

namespace pmns::test::lemmas {
namespace {

using detail::index;
using detail::Roots;
using std::numbers::sqrt2;

// Adds Re x * y, and then i Im x * y.
void add_product(Point& sum, const Point& x, const Point& y) {
  sum.re = mul_add(x.im, -y.im, mul_add(x.re, y.re, sum.re));
  sum.im = mul_add(x.im, y.re, mul_add(x.re, y.im, sum.im));
}

}  // namespace

Point constant(Roots::Rounded z) { return {{z.real()}, {z.imag()}, 1}; }

double error_of(const Points& points) { return std::ranges::max(points, {}, &Point::error).error; }

Point operator+(const Point& x, const Point& y) {
  return {x.re + y.re, x.im + y.im, std::max(x.error, y.error) + 1};
}
Point operator-(const Point& x) { return {-x.re, -x.im, x.error}; }
Point operator-(const Point& x, const Point& y) { return x + -y; }
Point times_i(const Point& x) { return {-x.im, x.re, x.error}; }

Constants::Turn Constants::twiddle(detail::StoredRow w) {
  return {{{w.own, -w.other}, w}, 2 + sqrt2};
}

Point Constants::sheared(const Point& z, const Turn& w) const {
  const auto row = [&](Real u, Real v, detail::StoredRow stored) {
    return mul_add(v, {stored.other}, fused_ ? u : u * Real{stored.own});
  };
  return {row(z.re, z.im, w.map.re), row(z.im, z.re, w.map.im), z.error + w.error};
}

Point Constants::turned(const Point& z, const Twiddle& w) const {
  if (!w) return z;
  const Point y = sheared(z, *w);
  return fused_ ? Point{y.re * Real{w->map.re.own}, y.im * Real{w->map.im.own}, y.error} : y;
}

Point Constants::plus_turned(const Point& x, const Point& z, const Twiddle& w) const {
  if (!w || !fused_) return x + turned(z, w);
  const Point y = sheared(z, *w);
  return {mul_add(y.re, {w->map.re.own}, x.re), mul_add(y.im, {w->map.im.own}, x.im),
          std::max(x.error, y.error) + 1};
}

void Constants::pair(Point& x, Point& z, const Twiddle& w) const {
  const Point sum = plus_turned(x, z, w);
  z = plus_turned(x, -z, w);
  x = sum;
}

void Constants::four(std::array<Point*, 4> points, const std::array<Twiddle, 3>& w,
                     bool inverse) const {
  const auto [a, b, c, d] = points;
  *b = turned(*b, w[0]);
  pair(*a, *c, w[1]);
  pair(*b, *d, w[2]);
  *d = times_i(inverse ? -*d : *d);
  pair(*a, *b, {});
  pair(*c, *d, {});
}

Points Constants::forward(Points z, int lanes) const {
  const auto points = static_cast<int>(z.size());
  for (int distance = points / 2, radix = 0; distance > 0; distance /= radix) {
    radix = detail::radix_of(false, points / lanes, distance);
    const int stage = std::countr_zero(index(points / (2 * distance)));
    const int step = 2 * distance / radix;
    for (int first = 0; first < points; ++first) {
      if (first % (2 * distance) >= step) continue;
      const auto at = [&](int k) { return &z[index(first + k * step)]; };
      const auto w = [&](int power) {
        return stage == 0 ? Turn{roots_.embedding(radix, power), 1 + 2 * sqrt2}
                          : twiddle(roots_.twiddle(stage, first / (2 * distance), radix, power));
      };
      if (stage == 0) {  // Lemma 1
        const detail::StoredMap t = w(0).map;
        *at(0) = {mul_add(at(0)->im, {t.re.other}, at(0)->re), at(0)->im * Real{t.im.own}, 2};
      }
      radix == 2 ? pair(*at(0), *at(1), w(1))
                 : four({at(0), at(1), at(2), at(3)}, {w(1), w(2), w(3)}, false);
    }
  }
  return z;
}

Points Constants::inverse(Points z, int lanes) const {
  const auto points = static_cast<int>(z.size());
  for (int step = 1, radix = 0; step < points; step *= radix) {
    radix = points >= 4 * lanes && points >= 4 * step ? 4 : 2;
    for (int first = 0; first < points; ++first) {
      if (first % (radix * step) >= step) continue;
      const auto at = [&](int k) { return &z[index(first + k * step)]; };
      const auto w = [&](int power) -> Twiddle {
        if (step == 1) return {};
        return twiddle(roots_.inverse_twiddle(radix * step, power * (first % step)));
      };
      radix == 2 ? pair(*at(0), *at(1), w(1))
                 : four({at(0), at(2), at(1), at(3)}, {w(1), w(2), w(3)}, true);
    }
  }
  return z;
}

std::array<long, 2> Constants::rounded(const Point& z, int points, int j,
                                       const Roots::Scaling& scaling, int digit_bits,
                                       double& error) const {
  const Turn map{roots_.unembedding(points, j, scaling), 3};
  const double bias = std::ldexp(1.5, 52 - digit_bits);
  const Point sum = plus_turned({{bias}, {bias}}, z, map);
  error = std::max(error, z.error + map.error);
  return {std::lround(std::ldexp(sum.re.boxed - bias, digit_bits)),
          std::lround(std::ldexp(sum.im.boxed - bias, digit_bits))};
}

long take_digit(long value, long& carry, int digit_bits, bool to_even) {
  const long sum = value + carry;
  const double quotient = std::ldexp(static_cast<double>(sum), -digit_bits);
  carry = std::lround(to_even ? std::nearbyint(quotient) : std::floor(quotient + 0.5));
  return sum - carry * (1L << digit_bits);
}

void Sum::add(const Factor& x, const Factor& y) {
  for (std::size_t i = 0; i < points.size(); ++i) add_product(points[i], x.points[i], y.points[i]);
  const double term = x.norm * y.norm;
  size += term;
  error += (error_of(x.points) + error_of(y.points) + sqrt2) * term + 2 * size;
}

void Sum::double_it() {
  for (Point& z : points) z = {z.re + z.re, z.im + z.im};
  size *= 2;
  error *= 2;
}

}  // namespace pmns::test::lemmas
