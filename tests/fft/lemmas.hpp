// The lemmas of docs/internals/spectral.md, as plain scalar code on traced doubles. Each function
// does the operations that its lemma counts, and counts them. A method's proof, written with these,
// must leave the same fingerprints as its kernel, and reach the same bound as its predicate.
#pragma once
#include <array>
#include <optional>
#include <vector>

#include "fft/roots.hpp"
#include "tests/fft/trace.hpp"

namespace pmns::test::lemmas {

using trace::Real;

struct Point {
  Real re{};
  Real im{};
  /// In unit roundoffs: the most that the layers on any path to this point have added.
  double error = 0;
};

/// Coefficients, or a spectrum in the order of the factors.
using Points = std::vector<Point>;

/// A stored constant, which was rounded once.
Point constant(detail::Roots::Rounded z);

/// The most that any point has.
double error_of(const Points& points);

Point operator+(const Point& x, const Point& y);
Point operator-(const Point& x);
Point operator-(const Point& x, const Point& y);
Point times_i(const Point& x);

/// The twiddles and the maps of one target, as its kernels store and apply them.
class Constants {
 public:
  /// A linear map, and the error of applying it.
  struct Turn {
    detail::StoredMap map;
    double error;
  };
  /// None is the twiddle 1.
  using Twiddle = std::optional<Turn>;

  Constants(const Polynomial& external, bool fused) : roots_(external, fused), fused_(fused) {}

  [[nodiscard]] const detail::Roots& roots() const { return roots_; }

  /// Lemma 2
  static Turn twiddle(detail::StoredRow w);
  [[nodiscard]] Point turned(const Point& z, const Twiddle& w) const;
  /// x + w z, where the last rounding of w z may be that of the sum.
  [[nodiscard]] Point plus_turned(const Point& x, const Point& z, const Twiddle& w) const;
  /// The same, and x - w z in place of z.
  void pair(Point& x, Point& z, const Twiddle& w) const;
  /// Radix 4 on a to d, which take the twiddles 1, w, w^2 and w^3.
  void four(std::array<Point*, 4> points, const std::array<Twiddle, 3>& w, bool inverse) const;

  /// Lemma 3, from the real coefficients, with stages paired as for vectors of `lanes` points.
  [[nodiscard]] Points forward(Points z, int lanes) const;
  /// Lemma 5
  [[nodiscard]] Points inverse(Points z, int lanes) const;

  /// Lemma 6 and theorem 2: the two coefficients of point j of `points`, as integers. The scaling
  /// must leave them over 2^digit_bits. `error` is raised to what the point has gathered.
  [[nodiscard]] std::array<long, 2> rounded(const Point& z, int points, int j,
                                            const detail::Roots::Scaling& scaling, int digit_bits,
                                            double& error) const;

 private:
  [[nodiscard]] Point sheared(const Point& z, const Turn& w) const;

  detail::Roots roots_;
  bool fused_;
};

/// Leaves the digit of value + carry, and the next carry. A tie goes up, or to the even carry.
long take_digit(long value, long& carry, int digit_bits, bool to_even);

/// A spectrum, and a bound on its root mean square.
struct Factor {
  Points points;
  double norm;
};

/// Lemma 4. The points start with no error of their own: that is in `error`.
struct Sum {
  explicit Sum(std::size_t count) : points(count) {}

  void add(const Factor& x, const Factor& y);
  /// Exact.
  void double_it();

  Points points;
  double size = 0;
  double error = 0;
};

}  // namespace pmns::test::lemmas
