// Chooses the size and E for the residue method: the quickest size that has a lambda with a root.

#include <algorithm>

#include "gen/basis.hpp"
#include "gen/externals.hpp"
#include "gen/search.hpp"
#include "gen/short_zeros.hpp"
#include "residue/bases.hpp"
#include "simd/features.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

// The bits for each unit of n by which the best zero is longer than the lattice's determinant
// suggests, at best, and by which a small lattice can do better still. search_words.cpp has the
// model. Both err on the hopeful side, so that they rule out no size that can be proved.
constexpr double kZeroLossPerDegree = 0.018;
constexpr double kZeroLuckBits = 0.7;

// One lambda in n has a root modulo a prime, at worst, and each further prime makes that rarer.
constexpr int kLambdaLimit = 1000;
constexpr int kCompositeLambdaLimit = 1 << 15;

// A larger lambda seldom fits where a smaller one did not, but small lattices vary and are cheap.
constexpr int kSmallLattice = 32;
constexpr int kTriesOfSmallLattice = 8;

class ResidueSearch {
 public:
  explicit ResidueSearch(const Request& request)
      : request_(request), options_(request.context.options()), bits_(log2_of(request.modulus)) {}

  System run() {
    const std::optional<int> n = request_.external ? degree(*request_.external) : options_.n;
    if (n && residue::size_index(*n) < 0) {
      throw NoSystem(Cause::degree, formatted("residue needs E = {}, not n = {}",
                                              request_.method.external_form, *n));
    }
    std::vector sizes(std::begin(residue::kSizes), std::end(residue::kSizes));
    if (request_.automatic() && !usable_features().avx512) {
      const auto wide = std::ranges::find(sizes, residue::kWideDegree, &residue::Size::n);
      std::iter_swap(wide, wide + 1);
    }
    if (options_.least_n) std::ranges::stable_sort(sizes, {}, &residue::Size::n);
    for (const residue::Size size : sizes) {
      if (size.n != n.value_or(size.n)) continue;
      if (auto system = request_.external ? with_given(size) : with_size(size)) return *system;
    }
    if (lacked_root_ && (failure_.empty() || request_.roots.has_many_primes())) {
      request_.refuse_factors();
    }
    throw NoSystem(
        n && failure_.empty() ? Cause::degree : Cause::bounds,
        formatted("residue cannot meet its bounds for {} bits with {}delta = {}{}; try {}",
                  bit_length(request_.modulus),
                  request_.external ? "this E and "
                  : n               ? formatted("n = {} and ", *n)
                                    : "",
                  request_.delta(), failure_, n ? "leaving n and E out" : "a smaller delta"));
  }

 private:
  // Whether 2 w rho (delta + 1)^2 can be expected to stay below phi.
  [[nodiscard]] bool may_fit(residue::Size size, double lambda) const {
    const int n = size.n;
    const double norm =
        bits_ / n + std::log2(n) / 2 + kZeroLossPerDegree * n + std::log2(lambda) - kZeroLuckBits;
    const double w = 1 + (n - 1) * lambda;
    return norm + std::log2(2 * w) + 2 * std::log2(request_.delta() + 1.0) <=
           size.primes * residue::kPrimeBits[0] + std::log2(lambda) / 2;
  }

  std::optional<System> with_given(residue::Size size) {
    const Polynomial& external = *request_.external;
    if (!may_fit(size, std::abs(external[0].get_d()))) return std::nullopt;
    return with_root(size, external, request_.root_of_given(size.n));
  }

  std::optional<System> with_size(residue::Size size) {
    const int limit = request_.roots.has_many_primes() ? kCompositeLambdaLimit : kLambdaLimit;
    int tries = size.n <= kSmallLattice ? kTriesOfSmallLattice : 1;
    for (int i = 2; i <= 2 * limit + 1 && !request_.is_spent(); ++i) {
      const int lambda = i / 2;
      if (!may_fit(size, lambda)) break;
      const Polynomial external = binomial(size.n, i % 2 == 0 ? lambda : -lambda);
      request_.context.report(formatted("choosing E, n = {}", size.n), i / (2.0 * limit + 1));
      if (!is_irreducible(external)) continue;
      const auto gamma =
          request_.roots.rules_out(external) ? std::nullopt : request_.roots.find(external);
      lacked_root_ |= !gamma;
      if (!gamma) continue;
      if (auto system = with_root(size, external, *gamma)) return system;
      if (--tries == 0) break;
    }
    return std::nullopt;
  }

  std::optional<System> with_root(residue::Size size, const Polynomial& external,
                                  const mpz_class& gamma) {
    System system = request_.start(external, gamma);
    Matrix basis = reduced_basis(request_.modulus, gamma, size.n, request_.context);
    deepen(basis, request_.context);
    system.m = by_rotation_norm(basis, external).front();
    system.bases = residue::find_bases(system, size.primes);
    const Fit fit = request_.fit_to_bounds(system);
    if (fit.holds) return system;
    failure_ = " (" + fit.violation + ")";
    return std::nullopt;
  }

  const Request& request_;
  const GenerateOptions& options_;
  double bits_;
  std::string failure_;       ///< Empty until some E has had a root
  bool lacked_root_ = false;  ///< Some E had none.
};

}  // namespace

System search_residue(const Request& request) { return ResidueSearch(request).run(); }

}  // namespace pmns::detail
