// Chooses n, E and the shape for the spectral method: the fastest that the predicate accepts.

#include <algorithm>

#include "fft/errors.hpp"
#include "gen/basis.hpp"
#include "gen/externals.hpp"
#include "gen/search.hpp"
#include "gen/short_zeros.hpp"
#include "math/lattice.hpp"
#include "spectral/kernels.hpp"
#include "spectral/spectral.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

// These estimates all err on the hopeful side, so that they rule out no shape that can be proved.

// The bits for each unit of n by which the best zero after deep insertions is longer than the
// lattice's determinant suggests. search_words.cpp has the model, with 0.0245 for a typical row.
constexpr double kLeastLossPerDegree = 0.02;
// Roundoffs for each unit of a product's size. Lemmas 4 to 6 count 3 tau + 3.8, which is over 49,
// but some of the terms have a small top digit.
constexpr double kLeastRoundoffs = 36;
// phi must reach 2 w rho (delta + 1)^2, and rho may be somewhat below the 1-norm.
constexpr double kLeastPhiExcessBits = 0.5;

double cost(int n, const Shape& shape) { return count_operations(n, shape).product; }

// The shapes that a rough estimate does not rule out, fastest first. The predicate has the last
// word.
std::vector<Shape> likely_shapes(const Polynomial& external, double norm_bits, int delta) {
  const double operand_bits = norm_bits + std::log2(delta + 1.0);
  const double phi_bits = operand_bits + std::log2(delta + 1.0) +
                          log2_of(max_norm(growth(external))) + kLeastPhiExcessBits;
  // The error of a term whose two digits have no bits: a balanced digit is half of the radix.
  const double error_bits = std::log2(error_factor(external) * kLeastRoundoffs * kUnitRoundoff / 4);
  std::vector<Shape> shapes;
  for (int s = kMinDigits; s <= kMaxDigits; ++s) {
    for (int h = s; h <= s + 1; ++h) {
      for (int b = kMinDigitBits; b <= kMaxDigitBits; ++b) {
        const double widest = std::max<double>(b, operand_bits - (s - 1) * b);
        const bool rounds = error_bits + std::log2(s) + 2 * widest < -1;  // s terms, below 1/2
        if (h * b >= phi_bits && rounds) shapes.push_back({s, b, h});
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
      if (least_cost_with(*request_.external)) {
        with_root(*request_.external, request_.root_of_given(degree(*request_.external)));
      }
    } else {
      for (const auto& [least_cost, n] : degrees()) {
        if (best_ && (options_.least_n || cost_of_best() <= least_cost)) break;
        with_degree(n);
      }
    }
    if (best_) return *best_;
    if (lacked_root_ && (!had_root_ || request_.roots.has_many_primes())) request_.refuse_factors();
    refuse_shapes();
  }

 private:
  [[noreturn]] void refuse_shapes() const {
    const std::string given = request_.external ? "this E and "
                              : options_.n      ? formatted("n = {} and ", *options_.n)
                                                : "";
    const char* advice = !given.empty()         ? "leaving n and E out"
                         : request_.delta() > 0 ? "a smaller delta"
                                                : "Field(n)";
    throw NoSystem(
        options_.n && !had_root_ ? Cause::degree : Cause::bounds,
        formatted("no spectral shape can be proved exact for {} bits with {}delta = {}; try {}{}",
                  bit_length(request_.modulus), given, request_.delta(), advice,
                  request_.automatic() ? "" : ", or a method such as toeplitz128"));
  }

  [[nodiscard]] double cost_of_best() const { return cost(degree(best_->external), best_->shape); }

  // The least cost that an E can be expected to reach, unless no shape is likely to suit it.
  [[nodiscard]] std::optional<double> least_cost_with(const Polynomial& external) const {
    const int n = degree(external);
    const double norm_bits = bits_ / n + std::log2(n) / 2 + kLeastLossPerDegree * n;
    const auto shapes = likely_shapes(external, norm_bits, request_.delta());
    return shapes.empty() ? std::nullopt : std::optional(cost(n, shapes.front()));
  }

  [[nodiscard]] std::vector<std::pair<double, int>> degrees() const {
    if (options_.n && *options_.n != 32 && *options_.n != 64 && *options_.n != 128) {
      throw NoSystem(Cause::degree,
                     formatted("spectral needs n = 32, 64 or 128, not {}", *options_.n));
    }
    std::vector<std::pair<double, int>> ranked;
    for (const int n : {32, 64, 128}) {
      const auto least_cost = least_cost_with(binomials(n, 2).back());
      if (least_cost && n == options_.n.value_or(n)) ranked.emplace_back(*least_cost, n);
    }
    if (!options_.least_n) std::ranges::sort(ranked);
    return ranked;
  }

  // The first E with a root has the least error, so no later one is worth a reduction.
  void with_degree(int n) {
    const std::vector<Polynomial> family = spectral_family(n);
    const auto is_promising = [&](const Polynomial& external) {
      const auto least_cost = least_cost_with(external);
      return least_cost && (!best_ || *least_cost < cost_of_best());
    };
    for (std::size_t i = 0; i < family.size() && !request_.is_spent(); ++i) {
      const Polynomial& external = family[i];
      request_.context.report(formatted("choosing E, n = {}", n),
                              static_cast<double>(i) / static_cast<double>(family.size()));
      if (!is_promising(external)) return;
      const auto gamma =
          request_.roots.rules_out(external) ? std::nullopt : request_.roots.find(external);
      lacked_root_ |= !gamma;
      if (!gamma || !is_irreducible(external)) continue;
      with_root(external, *gamma);
      return;
    }
  }

  void with_root(const Polynomial& external, const mpz_class& gamma) {
    const int n = degree(external);
    had_root_ = true;
    System system = request_.start(external, gamma);
    Matrix basis = reduced_basis(request_.modulus, gamma, n, request_.context);
    deepen(basis, request_.context);
    system.m = find_m(basis, external);
    const double norm_bits =
        log2_of(max_norm(column_sums(zeros_of(system, request_.method.zeros))));
    for (const Shape& shape : likely_shapes(external, norm_bits, request_.delta())) {
      if (best_ && cost(n, shape) > cost_of_best()) return;
      system.shape = shape;
      if (!request_.fit_to_bounds(system).holds) continue;
      if (!best_ || cost(n, shape) < cost_of_best() || system.delta > best_->delta) best_ = system;
    }
  }

  const Request& request_;
  const GenerateOptions& options_;
  double bits_;
  std::optional<System> best_;
  bool had_root_ = false;     ///< Some E did,
  bool lacked_root_ = false;  ///< and some did not.
};

}  // namespace

System search_spectral(const Request& request) { return SpectralSearch(request).run(); }

}  // namespace pmns::detail
