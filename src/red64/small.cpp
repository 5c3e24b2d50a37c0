#include "red64/small.hpp"

#include "red64/scalar_system.hpp"
#include "red64/sparse.hpp"
#include "toeplitz/engine.hpp"

namespace pmns::detail {
namespace {

// The conditions of "Halves" in docs/internals/bounds.md. `low_norm` is the 1-norm of the low
// halves of G.
bool fits(const System& system, const Matrix& rows, const mpz_class& low_norm) {
  const int n = degree(system.external);
  const mpz_class lambda = abs(system.external[0]);
  const mpz_class w = max_norm(growth(system.external));
  const mpz_class alpha = operand_bound(system.rho, system.delta);
  const mpz_class low = power_of_two(kOperandCut - 1);
  const mpz_class limit = power_of_two(63);
  const mpz_class left_out = n * low * low + (low_norm << 31);
  return system.rho < power_of_two(60) && max_norm(column_sums(rows)) + low < power_of_two(60) &&
         std::max<mpz_class>(lambda, 2) * alpha + low < power_of_two(61) &&
         w * (alpha + 2 * low) * (alpha + 2 * low) < limit << 60 && n * (alpha + low) < limit &&
         w * (alpha + low) < 2 * limit && left_out + power_of_two(35) < limit;
}

// Past this, red64/short.hpp on AVX-512 beats the scalar kernel. The cut-offs of the small kernels
// come from the command under "Small n" in docs/internals/words.md.
constexpr int kMaxScalarBesideAvx512 = 7;

// A factor is the element itself.
class SmallEngine final : public Engine {
 public:
  SmallEngine(int n, std::shared_ptr<const void> tables, DirectKernels kernels)
      : tables_(std::move(tables)) {
    direct = kernels;
    direct.system = tables_.get();
    layout = {n, round_up(n, kLine), 1, 64};
    prepared_words = layout.stride;
    // A scalar square saves nearly half of the first of three products.
    costs = {.sqr = kernels.sqr == kernels.mul ? kMulCost : 850, .prepare = 0, .scan = 150 / n};
  }

  void prepare(Word* prepared, const Word* b) const override {
    std::copy_n(b, prepared_words, prepared);
  }

 private:
  std::shared_ptr<const void> tables_;
};

template <int N, bool Scaled>
struct ScalarKernels {
  using Constants = ScalarSystem<N, Scaled>;
  static constexpr auto kSize = index(N);

  // For any E but X^N - lambda.
  struct Folded {
    Constants system;
    std::vector<FoldTerm> folds;
  };

  static void mul(Word* r, const Word* a, const Word* b, const void* system) {
    scalar_mul(r, a, b, *static_cast<const Constants*>(system));
    clear_padding(r);
  }

  static void sqr(Word* r, const Word* a, const Word* /*b*/, const void* system) {
    scalar_sqr(r, a, *static_cast<const Constants*>(system));
    clear_padding(r);
  }

  static void mul_folded(Word* r, const Word* a, const Word* b, const void* tables) {
    const auto& [system, folds] = *static_cast<const Folded*>(tables);
    scalar::Wide c[2 * kSize - 1];
#pragma GCC unroll 32
    for (int k = 0; k < 2 * N - 1; ++k) {
      scalar::Wide sum = 0;
#pragma GCC unroll 16
      for (int i = 0; i < N; ++i) {
        if (i <= k && k - i < N) sum += scalar::product(a[i], b[k - i]);
      }
      c[k] = sum;
    }
    for (const FoldTerm& term : folds)
      c[term.to] += c[term.from] * static_cast<Uint128>(term.factor);
    scalar::reduce(r, c, system);
    clear_padding(r);
  }

  // A word at a time: a vector load would wait for the scalar stores of a product.
  static void combine(Word* r, const Word* a, const Word* b, bool subtract,
                      const void* /*system*/) {
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) {
      Word x = subtract ? a[i] - b[i] : a[i] + b[i];
      asm("" : "+r"(x));
      r[i] = x;
    }
    clear_padding(r);
  }

  static void clear_padding(Word* r) { std::fill(r + N, r + round_up(N, kLine), 0); }

  static std::unique_ptr<Engine> engine(const System& system) {
    const Constants constants = make_scalar_system<N, Scaled>(system);
    if (is_binomial(system.external)) {
      return std::make_unique<SmallEngine>(N, make_wiped<Constants>(constants),
                                           DirectKernels{mul, sqr, combine, nullptr, N});
    }
    return std::make_unique<SmallEngine>(
        N, make_wiped<Folded>(Folded{constants, folds_of(system.external)}),
        DirectKernels{mul_folded, mul_folded, combine, nullptr, N});
  }
};

template <int N = kMaxScalarDegree>
std::unique_ptr<Engine> scalar_engine(const System& system) {
  if (degree(system.external) == N) {
    return can_be_scaled(system) ? ScalarKernels<N, (N <= kMaxScaledDegree)>::engine(system)
                                 : ScalarKernels<N, false>::engine(system);
  }
  if constexpr (N > kMinDegree) return scalar_engine<N - 1>(system);
  return nullptr;
}

template <class Sparse>
bool is_system_of(const System& system, Zeros zeros) {
  Polynomial external(Sparse::kN + 1), m(Sparse::kN);
  external.front() = -Sparse::kLambda;
  external.back() = 1;
  std::ranges::copy(Sparse::kM, m.begin());
  return system.external == external && zeros_of(system, zeros) == rotations(m, external);
}

template <class Sparse>
std::unique_ptr<Engine> sparse_engine() {
  return std::make_unique<SmallEngine>(
      Sparse::kN, nullptr,
      DirectKernels{sparse_product<Sparse, false>, sparse_product<Sparse, true>,
                    ScalarKernels<Sparse::kN, false>::combine, nullptr, Sparse::kN});
}

DirectKernels halves_kernels(int n, Zeros zeros, Features features) {
  if (features.quick_scalar && n == kMinHalvesDegree) return {};
  features.avx512 = features.avx512 && n > kMinHalvesDegree;
  return PMNS_KERNELS_FOR(features, kHalvesKernels).for_degree(n, zeros == Zeros::rotations);
}

}  // namespace

std::shared_ptr<HalvesSystem> make_halves_system(const System& system, const Matrix& rows) {
  const std::size_t n = rows.size();
  if (n < kMinHalvesDegree || n > kMaxHalvesDegree || !is_binomial(system.external)) return nullptr;
  Matrix high = rows;
  Matrix low(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (mpz_class& entry : high[i]) low[i].push_back(take_digit(entry, kBasisCut));
  }
  if (!fits(system, rows, max_norm(column_sums(low)))) return nullptr;

  const auto inverse = negated_inverse(rows);
  auto tables = make_wiped<HalvesSystem>();
  tables->lambda = -system.external[0].get_si();
  for (std::size_t j = 0; j < n; ++j) {
    Word sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
      tables->rows[i].inverse[j] = static_cast<Word>(inverse[i][j]);
      tables->rows[i].high[j] = high[i][j].get_si();
      tables->rows[i].low[j] = low[i][j].get_si();
      sum += rows[i][j].get_si();
    }
    tables->bias[j] = (sum >> 1) + (Word{1} << 31);
    tables->last_inverse[j] = static_cast<Word>(inverse[j][n - 1]);
    tables->last_basis[j] = rows[j][n - 1].get_si();
  }
  return tables;
}

std::unique_ptr<Engine> make_small_engine(const System& system, Zeros zeros,
                                          const Features& features) {
  const int n = degree(system.external);
  if (is_system_of<Sparse521>(system, zeros)) return sparse_engine<Sparse521>();
  if (is_system_of<Sparse25519>(system, zeros)) return sparse_engine<Sparse25519>();
  if (const DirectKernels kernels = halves_kernels(n, zeros, features); kernels.mul != nullptr) {
    if (auto tables = make_halves_system(system, zeros_of(system, zeros))) {
      return std::make_unique<SmallEngine>(n, std::move(tables), kernels);
    }
  }
  if (features.avx512 && n > kMaxScalarBesideAvx512 && is_binomial(system.external)) return nullptr;
  return scalar_engine(system);
}

}  // namespace pmns::detail
