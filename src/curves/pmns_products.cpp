#include "curves/pmns_products.hpp"

#include "red64/scalar_system.hpp"

namespace pmns::detail::curves {
namespace {

template <int N = kMinScalarDegree>
PmnsProducts products_from(const System& source) {
  if constexpr (N < kMaxScalarDegree) {
    if (degree(source.external) > N) return products_from<N + 1>(source);
  }
  using Constants = ScalarSystem<N>;
  return {
      .system = std::make_shared<Constants>(make_scalar_system<N>(source)),
      .mul = [](const void* system, Word* r, const Word* a,
                const Word* b) { scalar_mul<N>(r, a, b, *static_cast<const Constants*>(system)); },
      .sqr = [](const void* system, Word* r,
                const Word* a) { scalar_sqr<N>(r, a, *static_cast<const Constants*>(system)); }};
}

// Section II-D of MPHELL: for P-521, E = X^10 - 2 and M = 2^52 X - 1. Then -1/M = 2^52 X + 1 modulo
// 2^64, and the reduction is shifts. It gives the coefficients that scalar_mul would.
constexpr int kSparseDegree = 10;
constexpr int kSparseShift = 52;

bool is_sparse(const System& system) {
  if (degree(system.external) != kSparseDegree || system.external[0] != -2) return false;
  Matrix rotations(kSparseDegree, Polynomial(kSparseDegree));
  for (std::size_t i = 0; i < kSparseDegree; ++i) {
    rotations[i][i] = -1;
    rotations[i][(i + 1) % kSparseDegree] = power_of_two(kSparseShift + (i + 1 == kSparseDegree));
  }
  return zeros_of(system, system.basis.empty() ? Zeros::rotations : Zeros::basis) == rotations;
}

template <bool Square>
void sparse_product(Word* r, const Word* a, const Word* b) {
  constexpr int kN = kSparseDegree;
  scalar::Wide c[kN];
  Word q[kN];
#pragma GCC unroll 16
  for (int j = 0; j < kN; ++j) {
    c[j] = 0;
#pragma GCC unroll 16
    for (int i = 0; i < kN; ++i) {
      const int k = (kN + j - i) % kN;
      if (Square && i > k) continue;
      c[j] += scalar::product(Square && i < k ? 2 * a[i] : a[i], i <= j ? b[k] : 2 * b[k]);
    }
  }
#pragma GCC unroll 16
  for (int j = 0; j < kN; ++j) {
    q[j] = static_cast<Word>(c[j] + (c[(j + kN - 1) % kN] << (kSparseShift + (j == 0))));
  }
  // The low words of c and of the shifted q add up to q, which M takes away.
#pragma GCC unroll 16
  for (int j = 0; j < kN; ++j) {
    const auto shifted = static_cast<scalar::Wide>(q[(j + kN - 1) % kN])
                         << (kSparseShift + (j == 0));
    r[j] = static_cast<Word>((c[j] + shifted) >> 64) - (q[j] >> 63);
  }
}

}  // namespace

PmnsProducts pmns_products(const System& system) {
  if (!is_sparse(system)) return products_from(system);
  return {.system = nullptr,
          .mul = [](const void*, Word* r, const Word* a,
                    const Word* b) { sparse_product<false>(r, a, b); },
          .sqr = [](const void*, Word* r, const Word* a) { sparse_product<true>(r, a, a); }};
}

}  // namespace pmns::detail::curves
