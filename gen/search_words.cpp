// Chooses n and E for the word methods. A model of the 1-norm says which are worth a reduction.

#include <algorithm>
#include <numeric>

#include "gen/basis.hpp"
#include "gen/externals.hpp"
#include "gen/search.hpp"
#include "gen/short_zeros.hpp"
#include "math/lattice.hpp"
#include "red64/kernels.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

// Any n has a neighbour with a small lambda, so only a fixed n needs large ones.
constexpr int kUsualLambda = 12;
constexpr int kLargestLambda = 1000;
// Up to this n, a reduction takes a few milliseconds.
constexpr int kCheapDegree = 48;

// The model of a basis's 1-norm, in bits. The determinant is p, so a row has log2(p) / n at best. A
// column's sum of magnitudes is about sqrt(n) times that length. And a reduction's rows are longer
// than the best by a factor for each unit of n, its root Hermite factor: 1.023 after LLL, and 1.017
// after deep insertions. To fit them, compare the 1-norm that `pmns verify` prints after
// `pmns gen --method red64 --n N`, over N and random primes.
constexpr double kLossPerDegree = 0.0325;
constexpr double kDeepLossPerDegree = 0.0245;
// Small lattices vary by this many bits, and a miss costs little, so the model hopes for the best.
constexpr double kLuckyBits = 0.8;
// The share of rho that A * B takes in its worst column, when the columns have the most room in
// all. For X^n - 2 that room is 0.39 bits more than equal columns have. The model counts on a
// little of it, and the rest makes a miss rare.
constexpr double kProductShare = 0.65;
constexpr double kWeightedBits = 0.1;
// The model may be this far out. Advice keeps this much to spare, and an E that the user gave is
// tried although it lacks this much.
constexpr double kModelErrorBits = 1;

// The reductions for one n: many if they are cheap, and a few if there is no other n to go on to.
constexpr int kCheapReductions = 64;
constexpr int kReductionsOfGivenDegree = 3;
// Other roots of E, and other runs of the reduction, give other bases.
constexpr int kCheapReductionsOfOneE = 4;
// A seed picks among this many of the smallest lambda, which cost at most 2.4 bits in w.
constexpr std::size_t kShuffled = 8;

// Finding the roots of f takes about degree(f) * bits^2.5 steps. Degree 75 at 8192 bits takes 20
// seconds, and a search that is free to go on to another n takes on no more.
constexpr double kRootGrowth = 2.5;
constexpr double kQuickDegreeAt8192 = 75;

// Each further effort is made only if the last was not enough. Only a basis has the third.
enum class Effort { lll, deep_insertions, column_sums };

class WordSearch {
 public:
  WordSearch(const Request& request, const WordWidth& width)
      : request_(request),
        width_(width),
        name_(request.method.spec.name),
        dense_(request.method.zeros == Zeros::basis),
        options_(request.context.options()),
        bits_(log2_of(request.modulus)) {}

  System run() {
    if (request_.external) return with_given(*request_.external);
    if (options_.n) {
      if (spare_bits(*options_.n, 1) < 0) refuse_degree(*options_.n);
      if (auto system = with_degree(*options_.n, true)) return *system;
      if (lacked_root_ && request_.roots.has_many_primes()) request_.refuse_factors();
      throw NoSystem(lacked_root_ && last_failure_.empty() ? Cause::root : Cause::bounds,
                     formatted("no E of degree {} has a root modulo p and meets the bounds{}; {}",
                               *options_.n, last_failure_, advice()));
    }
    for (const int n : degrees()) {
      if (auto system = with_degree(n, options_.least_n)) return *system;
    }
    if (lacked_root_ && (last_failure_.empty() || request_.roots.has_many_primes())) {
      request_.refuse_factors();
    }
    throw NoSystem(Cause::bounds,
                   formatted("no n up to {} meets delta = {} with {} at this size; {}", kMaxDegree,
                             request_.delta(), name_, advice()));
  }

 private:
  // By how many bits 2 w rho (delta + 1)^2 is expected to stay below phi. The rotations of M scale
  // it by lambda. Past twice kCheapDegree, a search for M counts on deep insertions only if it
  // cannot take a larger n instead, since a miss is slow and padding often hides the gain.
  [[nodiscard]] double spare_bits(int n, double lambda, double w, int delta) const {
    const bool deep =
        dense_ || n <= 2 * kCheapDegree || options_.least_n || options_.n || request_.external;
    const double norm = bits_ / n + std::log2(n) / 2 +
                        (deep ? kDeepLossPerDegree : kLossPerDegree) * n +
                        (dense_ ? 0 : std::log2(lambda)) - (n <= kCheapDegree ? kLuckyBits : 0) -
                        (weighs_columns(n) ? kWeightedBits : 0);
    return width_.bits - norm - std::log2(2 * w) - 2 * std::log2(delta + 1.0);
  }
  [[nodiscard]] double spare_bits(int n, double lambda) const {
    return spare_bits(n, lambda, 1 + (n - 1) * lambda, request_.delta());
  }
  [[nodiscard]] double spare_bits(const Polynomial& external) const {
    const int n = degree(external);
    if (is_binomial(external)) return spare_bits(n, std::abs(external[0].get_d()));
    return spare_bits(n, 1, max_norm(growth(external)).get_d(), request_.delta());
  }

  [[nodiscard]] std::string advice() const {
    const std::string wider =
        width_.bits == 64 && !request_.automatic() ? ", or a 128-bit method" : "";
    double most = 0;
    for (int n = kMinDegree; n <= kMaxDegree; ++n) {
      if (spare_bits(n, 2) >= kModelErrorBits && n > options_.n.value_or(0)) {
        return formatted("try n = {} or more with a small E{}", n, wider);
      }
      most = std::max(most, spare_bits(n, 2, 2 * n - 1, 0));
    }
    if (request_.delta() == 0) return "leave n to the generator";
    // (delta + 1)^2 may take the bits that are spare at delta = 0.
    const double operands = std::exp2((most - kModelErrorBits) / 2);
    return formatted("try a delta of at most {}{}", std::round(operands) - 1, wider);
  }

  [[noreturn]] void refuse_degree(int n) const {
    throw NoSystem(
        Cause::degree,
        formatted("n = {} is too small for the bounds of {} with {} bits and delta = {}; {}", n,
                  name_, bit_length(request_.modulus), request_.delta(), advice()));
  }

  // The least first, or the fastest. Among equals, one at which most lambda have a root, and then
  // the largest, which has the most room for additions.
  [[nodiscard]] std::vector<int> degrees() const {
    std::vector<std::tuple<double, bool, int>> ranked;
    for (int n = kMinDegree; n <= kMaxDegree; ++n) {
      if (spare_bits(n, 1) < 0) continue;
      const SplitCosts& costs = width_.costs;
      const double toeplitz = cost_of(choose_geometry(n, 1, costs).plan, costs);
      const bool few_roots = gcd(request_.modulus - 1, mpz_class(n)) > 2;
      // An unrolled kernel is faster for each smaller n, and beats all the others.
      const bool unrolled = width_.small_engine != nullptr && n <= kMaxHalvesDegree;
      const double cost =
          unrolled ? n - kMaxDegree : toeplitz + (dense_ ? dense_cost(n) : toeplitz);
      ranked.emplace_back(options_.least_n ? n : cost, few_roots, -n);
    }
    std::ranges::sort(ranked);
    std::vector<int> order;
    order.reserve(ranked.size());
    for (const auto& entry : ranked) order.push_back(-std::get<2>(entry));
    return order;
  }

  std::optional<System> with_degree(int n, bool every_family) {
    const int most = options_.n ? kLargestLambda : kUsualLambda;
    std::vector<Polynomial> candidates = binomials(n, most);
    std::erase_if(candidates, [&](const Polynomial& e) { return spare_bits(e) < 0; });
    const std::size_t shuffled = std::min(candidates.size(), kShuffled);
    for (std::size_t i = shuffled; options_.seed != 0 && i > 1; --i) {
      std::swap(candidates[i - 1], candidates[request_.context.random_index(i)]);
    }
    if (every_family && dense_) {
      for (const Polynomial& e : sparse_families(n)) {
        if (spare_bits(e) >= 0 && (options_.n || root_is_quick(e))) candidates.push_back(e);
      }
    }
    int reductions = n <= kCheapDegree ? kCheapReductions
                     : options_.n      ? kReductionsOfGivenDegree
                                       : 1;
    for (std::size_t i = 0; i < candidates.size() && !request_.is_spent(); ++i) {
      const Polynomial& external = candidates[i];
      request_.context.report(formatted("choosing E, n = {}", n),
                              static_cast<double>(i) / static_cast<double>(candidates.size()));
      if (request_.roots.rules_out(external)) {
        lacked_root_ = true;
        continue;
      }
      if (!is_irreducible(external)) continue;
      for (int tries = n <= kCheapDegree && every_family ? kCheapReductionsOfOneE : 1; tries > 0;
           --tries) {
        const auto gamma = request_.roots.find(external);
        lacked_root_ |= !gamma;
        if (!gamma) break;
        if (auto system = with_root(external, *gamma)) return system;
        if (--reductions == 0) return std::nullopt;
      }
    }
    return std::nullopt;
  }

  // E = f(X^k), where k is its spacing.
  [[nodiscard]] bool root_is_quick(const Polynomial& external) const {
    return degree(external) * std::pow(bits_ / 8192, kRootGrowth) <=
           kQuickDegreeAt8192 * spacing(external);
  }

  System with_given(const Polynomial& external) {
    const int n = degree(external);
    if (spare_bits(n, 1) < -kModelErrorBits) refuse_degree(n);
    if (spare_bits(external) >= -kModelErrorBits) {
      const mpz_class gamma = request_.root_of_given(bits_ / width_.bits);
      if (auto system = with_root(external, gamma)) return *system;
    }
    throw NoSystem(Cause::bounds,
                   formatted("E = {} is too large for the bounds of {}{}; try smaller coefficients "
                             "or a higher degree, or leave E out",
                             to_string(external), name_, last_failure_));
  }

  [[nodiscard]] bool weighs_columns(int n) const { return dense_ && n > kCheapDegree; }

  // The bounds ask w_j rho^2 / phi + c_j / 2 < rho of column j, so one with a small w_j has room
  // for a larger sum c_j. The weights are the inverses of that room.
  [[nodiscard]] std::vector<double> column_weights(const Polynomial& external) const {
    std::vector<double> weights;
    if (!weighs_columns(degree(external))) return weights;
    const Polynomial w = growth(external);
    const double most = max_norm(w).get_d();
    for (const mpz_class& w_j : w) weights.push_back(1 / (1 - kProductShare * w_j.get_d() / most));
    return weights;
  }

  std::optional<System> with_root(const Polynomial& external, const mpz_class& gamma) {
    System system = request_.start(external, gamma);
    Matrix basis = reduced_basis(request_.modulus, gamma, degree(external), request_.context);
    const std::vector<double> weights = column_weights(external);
    for (const Effort effort : {Effort::lll, Effort::deep_insertions, Effort::column_sums}) {
      if (effort == Effort::column_sums && !dense_) break;
      if (effort == Effort::deep_insertions) deepen(basis, request_.context, weights);
      if (effort == Effort::column_sums) lower_column_sums(basis, weights);
      if (dense_) {
        system.basis = basis;
      } else {
        system.m = find_m(basis, external);
      }
      const Fit fit = request_.fit_to_bounds(system);
      if (fit.holds) return system;
      last_failure_ = " (" + fit.violation + ")";
    }
    return std::nullopt;
  }

  const Request& request_;
  const WordWidth& width_;
  std::string_view name_;
  bool dense_;
  const GenerateOptions& options_;
  double bits_;
  std::string last_failure_;  ///< Empty until some E has had a root
  bool lacked_root_ = false;  ///< Some E had none.
};

}  // namespace

System search_words(const Request& request, const WordWidth& width) {
  return WordSearch(request, width).run();
}

}  // namespace pmns::detail
