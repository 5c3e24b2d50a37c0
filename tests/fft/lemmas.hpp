// The lemmas of docs/spectral.md, as plain scalar code on traced doubles. Each function does the
// operations that its lemma counts, and counts them. A method's proof, written with these, must
// leave the same fingerprints as its kernel, and reach the same bound as its predicate.
#pragma once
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

/// Lemmas 3 and 5, with stages paired as they are for vectors of `lanes` points.
Points forward(Points z, const detail::Roots& roots, int lanes);
/// Leaves the count of points times the coefficients.
Points inverse(Points z, const detail::Roots& roots, int lanes);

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
