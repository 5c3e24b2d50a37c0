#include "tests/fft/lemmas.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "fft/stages.hpp"
#include "support/integers.hpp"

namespace pmns::test::lemmas {
namespace {

using detail::index;
using detail::Roots;
using std::numbers::sqrt2;

Point operator+(const Point& x, const Point& y) {
  return {x.re + y.re, x.im + y.im, std::max(x.error, y.error) + 1};
}
Point operator-(const Point& x) { return {-x.re, -x.im, x.error}; }
Point operator-(const Point& x, const Point& y) { return x + -y; }
Point times_i(const Point& x) { return {-x.im, x.re, x.error}; }

// Adds Re x * y, and then i Im x * y.
void add_product(Point& sum, const Point& x, const Point& y) {
  sum.re = mul_add(x.im, -y.im, mul_add(x.re, y.re, sum.re));
  sum.im = mul_add(x.im, y.re, mul_add(x.re, y.im, sum.im));
}

// Lemma 2: the real products, their sum, and the twiddle's own rounding.
Point turned(const Point& x, Roots::Rounded twiddle) {
  const Point w = constant(twiddle);
  Point product{.error = x.error + sqrt2 + 1 + w.error};
  add_product(product, x, w);
  return product;
}

// One layer of butterflies, on points that are `distance` apart and, for radix 4, half of that.
void layer(Points& z, const Roots& roots, int distance, int radix, bool back) {
  const auto points = static_cast<int>(z.size());
  const int stage = std::countr_zero(index(points / (2 * distance)));
  const int step = 2 * distance / radix;
  for (int first = 0; first < points; ++first) {
    if (first % (2 * distance) >= step) continue;
    const auto at = [&](int k) -> Point& { return z[index(first + k * step)]; };
    const auto turn = [&](int sign) {
      for (int k = 1; k < radix; ++k) {
        at(k) = turned(at(k), roots.twiddle(stage, first / (2 * distance), radix, sign * k));
      }
    };
    const auto pair = [&](int j, int k) {
      const Point x = at(j);
      at(j) = x + at(k);
      at(k) = x - at(k);
    };
    const auto neighbours = [&] {
      for (int k = 0; k < radix; k += 2) pair(k, k + 1);
    };
    if (back)
      neighbours();
    else
      turn(1);
    if (radix == 4) {
      if (back) at(3) = -times_i(at(3));
      pair(0, 2);
      pair(1, 3);
      if (!back) at(3) = times_i(at(3));
    }
    if (back)
      turn(-1);
    else
      neighbours();
  }
}

// The distance and the radix of each layer.
std::vector<std::pair<int, int>> layers(const Points& z, int lanes) {
  const auto points = static_cast<int>(z.size());
  std::vector<std::pair<int, int>> all;
  for (int distance = points / 2; distance > 0; distance /= all.back().second) {
    all.emplace_back(distance, detail::radix_of(points / lanes, distance));
  }
  return all;
}

}  // namespace

Point constant(Roots::Rounded z) { return {{z.real()}, {z.imag()}, 1}; }

double error_of(const Points& points) { return std::ranges::max(points, {}, &Point::error).error; }

Points forward(Points z, const Roots& roots, int lanes) {
  for (const auto& [distance, radix] : layers(z, lanes)) layer(z, roots, distance, radix, false);
  return z;
}

Points inverse(Points z, const Roots& roots, int lanes) {
  auto all = layers(z, lanes);
  std::ranges::reverse(all);
  for (const auto& [distance, radix] : all) layer(z, roots, distance, radix, true);
  return z;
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
