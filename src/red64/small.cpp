#include "red64/small.hpp"

#include <algorithm>

#include "backend/backend.hpp"
#include "red64/halves_tables.hpp"
#include "red64/scalar_system.hpp"
#include "words/words.hpp"

namespace pmns::detail {
namespace {

// Past this, red64/short.hpp on AVX-512 beats the scalar kernel. The cut-offs of the small kernels
// come from the command under "Small n" in docs/methods.md.
constexpr int kMaxScalarBesideAvx512 = 7;

// A factor is the element itself.
class SmallEngine final : public Engine {
 public:
  SmallEngine(int n, std::shared_ptr<const void> tables, DirectKernels kernels)
      : tables_(std::move(tables)) {
    direct = kernels;
    system = tables_.get();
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
  static void combine(Word* r, const Word* a, const Word* b, bool subtract) {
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
                                           DirectKernels{mul, sqr, combine});
    }
    return std::make_unique<SmallEngine>(
        N, make_wiped<Folded>(Folded{constants, folds_of(system.external)}),
        DirectKernels{mul_folded, mul_folded, combine});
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

DirectKernels halves_kernels(int n, Zeros zeros, Features features) {
  if (features.quick_scalar && n == kMinHalvesDegree) return {};
  features.avx512 = features.avx512 && n > kMinHalvesDegree;
  return PMNS_KERNELS_FOR(features, kHalvesKernels).for_degree(n, zeros == Zeros::rotations);
}

}  // namespace

std::unique_ptr<Engine> make_small_engine(const System& system, Zeros zeros,
                                          const Features& features) {
  const int n = degree(system.external);
  if (const DirectKernels kernels = halves_kernels(n, zeros, features); kernels.mul != nullptr) {
    if (auto tables = make_halves_system(system, zeros_of(system, zeros))) {
      return std::make_unique<SmallEngine>(n, std::move(tables), kernels);
    }
  }
  if (features.avx512 && n > kMaxScalarBesideAvx512 && is_binomial(system.external)) return nullptr;
  return scalar_engine(system);
}

}  // namespace pmns::detail
