// Chooses n, E and the shape for the spectral method: the fastest that the predicate accepts.

#include <algorithm>

#include "gen/basis.hpp"
#include "gen/externals.hpp"
#include "gen/search.hpp"
#include "gen/short_zeros.hpp"
#include "math/lattice.hpp"
#include "spectral/bounds.hpp"
#include "spectral/kernels.hpp"
#include "support/format.hpp"

namespace pmns::detail {
namespace {

// Vector operations in one multiplication, as docs/performance.md counts them.
double cost(int n, const Shape& shape) {
  const int s = shape.digits;
  const int t = shape.phi_digits;
  const double transform = 4 * std::log2(n / 2) + 6;
  return n / 16.0 *
         ((2 * s + t + 2) * (transform + 3) + (s + t + 1) * (transform + 11) + 4 * (s * s + s * t));
}

// The shapes that a rough estimate does not rule out, fastest first. The predicate has the last
// word.
std::vector<Shape> likely_shapes(const Polynomial& external, double norm_bits, int delta) {
  const double operand_bits = norm_bits + std::log2(delta + 1.0);
  const double phi_bits =
      operand_bits + std::log2(delta + 1.0) + log2_of(max_norm(growth(external))) + 0.5;
  const double error_bits = std::log2(error_factor(external) * 40) - 55;
  std::vector<Shape> shapes;
  for (int s = kMinDigits; s <= kMaxDigits; ++s) {
    for (int t = s; t <= s + 1; ++t) {
      for (int b = kMinDigitBits; b <= kMaxDigitBits; ++b) {
        const double widest = std::max<double>(b, operand_bits - (s - 1) * b);
        if (t * b >= phi_bits && error_bits + std::log2(s) + 2 * widest < -1) {
          shapes.push_back({s, b, t});
        }
      }
    }
  }
  return shapes;
}

class SpectralSearch {
 public:
  explicit SpectralSearch(const Request& request)
      : request_(request), options_(request.context.options()), bits_(log2_of(request.modulus)) {}

  System run() {
    if (request_.external) {
      if (hope(*request_.external)) {
        with_root(*request_.external, request_.root_of_given(degree(*request_.external)));
      }
    } else {
      for (const auto& [least_cost, n] : degrees()) {
        if (best_ && (options_.least_n || cost_of_best() <= least_cost)) break;
        with_degree(n);
      }
    }
    if (best_) return *best_;
    throw NoSystem(formatted(
        "no spectral shape can be proved exact for {} bits with {}delta = {}; try {}, or a method "
        "such as toeplitz128",
        bit_length(request_.modulus),
        request_.external ? "this E and "
        : options_.n      ? formatted("n = {} and ", *options_.n)
                          : "",
        request_.delta(),
        request_.external || options_.n ? "leaving n and E out" : "a smaller delta"));
  }

 private:
  [[nodiscard]] double cost_of_best() const { return cost(degree(best_->external), best_->shape); }

  // The least cost that an E can be expected to reach.
  [[nodiscard]] std::optional<double> hope(const Polynomial& external) const {
    const int n = degree(external);
    const double norm_bits = bits_ / n + std::log2(n) / 2 + 0.02 * n;
    const auto shapes = likely_shapes(external, norm_bits, request_.delta());
    return shapes.empty() ? std::nullopt : std::optional(cost(n, shapes.front()));
  }

  [[nodiscard]] std::vector<std::pair<double, int>> degrees() const {
    if (options_.n && *options_.n != 32 && *options_.n != 64 && *options_.n != 128) {
      throw NoSystem(formatted("spectral needs n = 32, 64 or 128, not {}", *options_.n));
    }
    std::vector<std::pair<double, int>> ranked;
    for (const int n : {32, 64, 128}) {
      const auto least_cost = hope(binomials(n, 2).back());
      if (least_cost && n == options_.n.value_or(n)) ranked.emplace_back(*least_cost, n);
    }
    if (!options_.least_n) std::ranges::sort(ranked);
    return ranked;
  }

  // The first E with a root has the least error, so no later one is worth a reduction.
  void with_degree(int n) {
    for (const Polynomial& external : spectral_family(n)) {
      request_.context.report(formatted("choosing E, n = {}", n), 0);
      const auto least_cost = hope(external);
      if (!least_cost || (best_ && *least_cost >= cost_of_best())) return;
      const auto gamma = request_.roots.find(external);
      if (!gamma || integer_factors(external).front() != external) continue;
      with_root(external, *gamma);
      return;
    }
  }

  void with_root(const Polynomial& external, const mpz_class& gamma) {
    const int n = degree(external);
    System system = request_.start(external, gamma);
    Matrix basis = reduced_basis(request_.modulus, gamma, n, request_.context);
    deepen(basis, request_.context);
    system.m = find_m(basis, external);
    const double norm_bits = log2_of(max_norm(column_sums(zeros_of(system))));
    for (const Shape& shape : likely_shapes(external, norm_bits, request_.delta())) {
      if (best_ && cost(n, shape) > cost_of_best()) return;
      system.shape = shape;
      if (request_.settle(system)) continue;
      if (!best_ || cost(n, shape) < cost_of_best() || system.delta > best_->delta) best_ = system;
    }
  }

  const Request& request_;
  const GenerateOptions& options_;
  double bits_;
  std::optional<System> best_;
};

}  // namespace

System search_spectral(const Request& request) { return SpectralSearch(request).run(); }

}  // namespace pmns::detail
