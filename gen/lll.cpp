#include "gen/lll.hpp"

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

constexpr double kLovasz = 0.99;
constexpr int kMaxOrder = 264;

// x -= factor * y, from `first`, a multiple of kLine, to at least `last`.
PMNS_INLINE void subtract(double* x, const double* y, double factor, int first, int last) {
  for (int i = first; i < last; i += kLanes) {
    store(x + i, load<Reals>(x + i) - load<Reals>(y + i) * factor);
  }
}

// Sums in kLine lanes on every target.
PMNS_INLINE double dot(const double* x, const double* y, int first, int last) {
  Reals sums[kLine / kLanes] = {};
  for (int i = first; i < last; i += kLine) {
    for (int j = 0; j < kLine; j += kLanes) {
      sums[j / kLanes] += load<Reals>(x + i + j) * load<Reals>(y + i + j);
    }
  }
  double sum = 0;
  for (int j = 0; j < kLine; ++j) sum += sums[j / kLanes][j % kLanes];
  return sum;
}

// The rows are kept lower triangular, so that the diagonal holds the Gram-Schmidt lengths.
class Reducer {
 public:
  explicit Reducer(const LllProblem& problem) : problem_(problem), n_(problem.n) {
    for (int i = 0; i < n_; ++i) {
      r_[i] = problem.rows + std::ptrdiff_t{i} * problem.stride;
      u_[i] = problem.transform + std::ptrdiff_t{i} * problem.stride;
    }
  }

  bool run() {
    triangularise();
    int k = 1;
    for (long left = problem_.budget; k < n_ && left > 0; --left) {
      size_reduce(k, k - 1);
      int place = k - 1;
      if (gain(k, k - 1, r_[k][k] * r_[k][k]) >= kLovasz) {
        for (int j = k - 2; j >= 0; --j) size_reduce(k, j);
        place = problem_.deep ? best_place(k) : k;
      }
      for (int i = k; i > place; --i) swap_down(i);
      k = place == k ? k + 1 : place > 1 ? place : 1;
    }
    // The rows were swapped by their pointers. The basis is no longer needed, so it holds the copy.
    const auto bytes = sizeof(double) * static_cast<std::size_t>(problem_.stride);
    for (int i = 0; i < n_; ++i) {
      __builtin_memcpy(problem_.rows + std::ptrdiff_t{i} * problem_.stride, u_[i], bytes);
    }
    __builtin_memcpy(problem_.transform, problem_.rows, bytes * static_cast<std::size_t>(n_));
    return k == n_;
  }

 private:
  // Householder reflections.
  void triangularise() {
    double v[kMaxOrder] = {};
    for (int k = 0; k < n_; ++k) {
      const int first = k / kLine * kLine;
      for (int j = first; j < n_; ++j) v[j] = j < k ? 0 : r_[k][j];
      v[k] += __builtin_copysign(__builtin_sqrt(dot(v, v, first, n_)), v[k]);
      const double scale = 2 / dot(v, v, first, n_);
      for (int i = k; i < n_; ++i) subtract(r_[i], v, scale * dot(r_[i], v, first, n_), first, n_);
      for (int j = k + 1; j < n_; ++j) r_[k][j] = 0;
    }
  }

  PMNS_INLINE void size_reduce(int k, int j) {
    if (!(__builtin_fabs(r_[k][j]) > 0.51 * __builtin_fabs(r_[j][j]))) return;
    const double factor = __builtin_rint(r_[k][j] / r_[j][j]);
    subtract(r_[k], r_[j], factor, 0, j + 1);
    subtract(u_[k], u_[j], factor, 0, n_);
  }

  // The squared length that row k would have in place j, over that of the row now there.
  [[nodiscard]] PMNS_INLINE double gain(int k, int j, double tail) const {
    return (tail + r_[k][j] * r_[k][j]) / (r_[j][j] * r_[j][j]);
  }

  [[nodiscard]] int best_place(int k) const {
    double tail = r_[k][k] * r_[k][k];
    double potential = 1;
    double least = kLovasz;
    int place = k;
    for (int j = k - 1; j >= 0; --j) {
      potential *= gain(k, j, tail);
      tail += r_[k][j] * r_[k][j];
      if (potential < least) {
        least = potential;
        place = j;
      }
    }
    return place;
  }

  // Swaps rows k - 1 and k, and restores the triangle with a Givens rotation.
  PMNS_INLINE void swap_down(int k) {
    const auto swap = [k](double** rows) {
      double* upper = rows[k - 1];
      rows[k - 1] = rows[k];
      rows[k] = upper;
    };
    swap(r_);
    swap(u_);
    const double a = r_[k - 1][k - 1];
    const double b = r_[k - 1][k];
    const double length = __builtin_sqrt(a * a + b * b);
    const double cosine = a / length;
    const double sine = b / length;
    for (int i = k - 1; i < n_; ++i) {
      double* pair = r_[i] + k - 1;
      const double x = pair[0];
      const double y = pair[1];
      pair[0] = cosine * x + sine * y;
      pair[1] = cosine * y - sine * x;
    }
    r_[k - 1][k] = 0;
  }

  const LllProblem& problem_;
  int n_;
  double* r_[kMaxOrder] = {};
  double* u_[kMaxOrder] = {};
};

}  // namespace

const LllKernel kLllKernel = {[](const LllProblem& problem) { return Reducer(problem).run(); }};

}  // namespace pmns::detail::PMNS_TARGET
