#include "toeplitz/engine.hpp"

#include "pmns/planes.hpp"

namespace pmns::detail {
namespace {

// Smaller tables stay in the first-level cache. It is also past the n of every short kernel.
constexpr int kStreamedFrom = 41;

int parts_for(const WordWidth& width, const System& system, const BackendOptions& options) {
  const bool pays = !system.automatic || degree(system.external) >= width.threads_pay_from;
  return pays || options.tuning.always_partition ? options.threads.count : 1;
}

// Preparing a matrix and reading one take time in proportion to n, and a multiplication to nearly
// n^2. A square saves only the lifting of A, which is half as long as a matrix.
Costs costs_of(const WordWidth& width, Zeros zeros, int n, bool binomial, const Plan& plan) {
  const double toeplitz = cost_of(plan, width.costs);
  const double reduction = zeros == Zeros::basis ? dense_cost(n) : toeplitz;
  const double prepare = width.prepare_cost * plan.size / kLine;
  const double mul = prepare + (binomial ? 1 : 2) * toeplitz + reduction;
  const auto share = static_cast<int>(kMulCost * prepare / mul);
  return {.sqr = kMulCost - share / 2, .prepare = share, .scan = kMulCost / n};
}

WordSizes sizes_of(const System& system, Zeros zeros, const Matrix& rows) {
  const int n = degree(system.external);
  WordSizes sizes{.n = n,
                  .lambda = 1,
                  .fold_growth = 1,
                  .fold_terms = 0,
                  .w = max_norm(growth(system.external)).get_d(),
                  .entry = 0,
                  .norm = max_norm(column_sums(rows)).get_d(),
                  .dense = zeros == Zeros::basis,
                  .headroom = headroom(n)};
  for (const Polynomial& row : rows) sizes.entry = std::max(sizes.entry, max_norm(row).get_d());
  if (is_binomial(system.external)) {
    sizes.lambda = std::abs(system.external[0].get_d());
    // `prepare` also scales the constant term of M, which no row holds.
    if (!sizes.dense) sizes.entry = sizes.lambda * max_norm(system.m).get_d();
  } else {
    const double folded = max_norm(column_sums(external_reduction(system.external))).get_d();
    sizes.fold_growth = 1 + folded;
    sizes.fold_terms = std::min<double>(folded, n);
  }
  return sizes;
}

class WordEngine final : public Engine {
 public:
  WordEngine(const WordWidth& width, Zeros zeros, const System& source,
             const BackendOptions& options)
      : width_(width), kernels_(width.kernels(options.features)) {
    const int n = degree(source.external);
    const bool binomial = is_binomial(source.external);
    parts = parts_for(width, source, options);
    const Geometry alone = choose_geometry(n, 1, width.costs, options.tuning.splits);
    const Geometry divided = choose_geometry(n, parts, width.costs, options.tuning.splits);
    const int stride = std::max(padded_size(alone), padded_size(divided));

    layout = {n, stride, width.limbs, width.limb_bits};
    prepared_words = kernels_.operand_planes * (binomial ? 2 : 3) * stride;
    const int shared_words = kernels_.shared_planes * stride;
    const int own_words =
        kernels_.own_planes * stride +
        std::max(split_scratch(alone, kernels_.operand_planes, kernels_.most_planes),
                 split_scratch(divided, kernels_.operand_planes, kernels_.most_planes));
    scratch_words = shared_words + own_words;
    worker_scratch_ = Buffer(index((parts - 1) * own_words));
    splits = to_string(divided.plan);
    costs = costs_of(width, zeros, n, binomial, alone.plan);
    if (parts == 1 && binomial && alone.plan.depth == 0) {
      run = kernels_.short_multiplier(n, needs_no_remainders(width, zeros, source));
    }
    const bool streams = n >= kStreamedFrom && binomial && zeros == Zeros::basis &&
                         kernels_.streamed.multiply != nullptr;
    packing_ = streams ? &kernels_.streamed : &kernels_.general;
    if (run == nullptr) run = packing_->multiply;
    system = &system_;

    if (!binomial) folds_ = folds_of(source.external);
    mask_ = Buffer(index(stride));
    std::fill_n(mask_.data(), n, -1);
    system_ = {.n = n,
               .stride = stride,
               .alone = alone,
               .divided = divided,
               .lambda = binomial ? -source.external[0].get_si() : 0,
               .folds = folds_.data(),
               .fold_count = static_cast<int>(folds_.size()),
               .dense = zeros == Zeros::basis,
               .inverse = nullptr,
               .basis = nullptr,
               .mask = mask_.data(),
               .shared_words = shared_words,
               .own_words = own_words,
               .worker_scratch = worker_scratch_.data()};
    place_matrices(zeros_of(source, zeros));
  }

  void prepare(Word* prepared, const Word* b) const override {
    kernels_.prepare(prepared, b, system_);
  }

 private:
  void place_matrices(const Matrix& rows) {
    const auto inverse = negated_inverse(rows);
    const auto inverse_row = [&](std::size_t i) {
      const int spare = 128 - width_.bits;
      Polynomial row;
      for (const Uint128 x : inverse[i]) {
        row.push_back(from_words(static_cast<Int128>(x << spare) >> spare));
      }
      return to_digits(row, layout);
    };
    if (system_.dense) {
      const int entries = (layout.n + kSpareRows) * round_up(layout.n, kLine);
      inverse_ = Buffer(index(entries * packing_->inverse_bytes) / sizeof(Word));
      basis_ = Buffer(index(entries * packing_->basis_bytes) / sizeof(Word));
      for (int i = 0; i < layout.n; ++i) {
        packing_->pack_row(inverse_.data(), basis_.data(), inverse_row(index(i)).data(),
                           to_digits(rows[index(i)], layout).data(), i, system_);
      }
    } else {
      inverse_ = basis_ = Buffer(index(prepared_words));
      kernels_.prepare(inverse_.data(), inverse_row(0).data(), system_);
      kernels_.prepare(basis_.data(), to_digits(rows[0], layout).data(), system_);
    }
    system_.inverse = inverse_.data();
    system_.basis = basis_.data();
  }

  const WordWidth& width_;
  const WordKernels& kernels_;
  const Packing* packing_;
  std::vector<FoldTerm> folds_;
  Buffer mask_;
  Buffer inverse_;
  Buffer basis_;
  Buffer worker_scratch_;
  WordSystem system_{};
};

}  // namespace

std::vector<FoldTerm> folds_of(const Polynomial& external) {
  std::vector<FoldTerm> folds;
  int from = degree(external);
  for (const Polynomial& row : external_reduction(external)) {
    for (int to = 0; to < degree(external); ++to) {
      if (row[index(to)] != 0) folds.push_back({from, to, row[index(to)].get_si()});
    }
    ++from;
  }
  return folds;
}

// Only M can be short enough: a basis serves an n at which it barely meets the bounds.
bool needs_no_remainders(const WordWidth& width, Zeros zeros, const System& system) {
  return width.rounding_suffices != nullptr && zeros == Zeros::rotations &&
         width.rounding_suffices(sizes_of(system, zeros, zeros_of(system, zeros)),
                                 operand_bound(system.rho, system.delta).get_d());
}

Bounds word_bounds(const WordWidth& width, Zeros zeros, const System& system) {
  const Matrix rows = zeros_of(system, zeros);
  Polynomial added = column_sums(rows);
  const mpz_class quotient =
      power_of_two(width.bits - 1) + power_of_two(width.quotient_excess_bits) - 1;
  for (mpz_class& sum : added) sum *= quotient;
  return {
      system, power_of_two(width.bits), added,
      [&width, sizes = sizes_of(system, zeros, rows)](const mpz_class& alpha, const mpz_class&) {
        std::vector<Margin> margins = width.margins(sizes, alpha.get_d());
        const double operand = std::max(2.0, sizes.lambda) * alpha.get_d();
        margins.push_back({"largest operand or matrix entry", std::max(operand, sizes.entry),
                           0.999 * std::ldexp(1, width.bits - 1)});
        return margins;
      }};
}

std::unique_ptr<Engine> make_word_engine(const WordWidth& width, Zeros zeros, const System& system,
                                         const BackendOptions& options) {
  std::unique_ptr<Engine> engine;
  // The small kernels have no splits.
  if (width.small_engine != nullptr && parts_for(width, system, options) == 1 &&
      !options.tuning.splits) {
    engine = width.small_engine(system, zeros, options.features);
  }
  if (engine == nullptr) engine = std::make_unique<WordEngine>(width, zeros, system, options);
  if (width.reducer != nullptr) {
    engine->reducer = width.reducer(system, zeros, engine->layout, options.features);
  }
  return engine;
}

}  // namespace pmns::detail
