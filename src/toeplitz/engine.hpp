// What the four word methods share outside their kernels.
#pragma once
#include "math/polynomial.hpp"
#include "pmns/method.hpp"
#include "toeplitz/kernels.hpp"
#include "toeplitz/plan.hpp"

namespace pmns::detail {

/// The largest magnitudes that the kernels meet in a system.
struct WordSizes {
  int n;
  double lambda;       ///< |lambda|, or 1 if E is not a binomial
  double fold_growth;  ///< The factor by which reducing the plain product modulo E can grow it
  double fold_terms;   ///< The most terms that this adds to one coefficient
  double w;
  double entry;  ///< of G, or of the Toeplitz matrix of M
  double norm;   ///< its 1-norm
  bool dense;
  Headroom headroom;
};

/// What set-up needs to know of a Width.
struct WordWidth {
  int bits;
  int limbs;
  int limb_bits;
  int quotient_excess_bits;  ///< |q| <= phi / 2 + 2^this - 1
  SplitCosts costs;
  double prepare_cost;   ///< of each vector of a matrix, in the units of `costs`
  int threads_pay_from;  ///< the n from which two threads beat one under both schedulers
  const WordKernels& (*kernels)(const Features& features);
  std::vector<Margin> (*margins)(const WordSizes& sizes, double alpha);
  /// Whether the short kernel may round its estimate of a product, and leave out the remainders.
  bool (*rounding_suffices)(const WordSizes& sizes, double alpha) = nullptr;
  /// For small n, if the width has them. The engine is for one thread, and may be null.
  std::unique_ptr<Engine> (*small_engine)(const System&, Zeros, const Features&) = nullptr;
  Reducer (*reducer)(const System&, Zeros, const Layout&, const Features&) = nullptr;
};

extern const WordWidth kOneWord, kTwoWords;

/// X^n to X^(2n - 2) modulo E, term by term.
std::vector<FoldTerm> folds_of(const Polynomial& external);

/// Whether the system meets the width's `rounding_suffices`.
bool needs_no_remainders(const WordWidth& width, Zeros zeros, const System& system);

Bounds word_bounds(const WordWidth& width, Zeros zeros, const System& system);
std::unique_ptr<Engine> make_word_engine(const WordWidth& width, Zeros zeros, const System& system,
                                         const BackendOptions& options);

/// The method of a width that reduces with a basis (any E), or with M (E = X^n - lambda). Past 128
/// words, n nears kMaxDegree and lattice reduction takes minutes.
template <const WordWidth& Of, int Bits, Zeros Rows>
constexpr PmnsMethod word_method(Method method, std::string_view name, Search search) {
  const bool dense = Rows == Zeros::basis;
  return {.spec = {method, name, Kind::pmns, 128 * Bits},
          .zeros = Rows,
          .search = search,
          .shaped = false,
          .external_form = dense ? "any monic polynomial" : "X^n - lambda",
          .suits = dense ? +[](const Polynomial&) { return true; } : is_binomial,
          .phi = [](const System&) { return power_of_two(Bits); },
          .bounds = [](const System& system) { return word_bounds(Of, Rows, system); },
          .make_backend = make_planes_backend,
          .make_engine =
              [](const System& system, const BackendOptions& options) {
                return make_word_engine(Of, Rows, system, options);
              }};
}

}  // namespace pmns::detail
