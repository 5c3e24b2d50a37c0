#include "curves/pmns_products.hpp"

#include "math/lattice.hpp"
#include "red64/scalar_system.hpp"
#include "red64/small.hpp"

namespace pmns::detail::curves {
namespace {

Zeros kind_of_zeros(const System& system) {
  return system.method == Method::red64 ? Zeros::basis : Zeros::rotations;
}

// Section II-D of MPHELL: for P-521, E = X^10 - 2 and M = 2^52 X - 1. Then -1/M = 2^52 X + 1 modulo
// 2^64, and the reduction is shifts. It gives the coefficients that scalar_mul would.
constexpr int kSparseDegree = 10;
constexpr int kSparseShift = 52;

bool is_sparse(const System& system) {
  Polynomial external(kSparseDegree + 1);
  external.front() = -2;
  external.back() = 1;
  if (system.external != external) return false;
  Matrix rotations(kSparseDegree, Polynomial(kSparseDegree));
  for (std::size_t i = 0; i < kSparseDegree; ++i) {
    rotations[i][i] = -1;
    rotations[i][(i + 1) % kSparseDegree] = power_of_two(kSparseShift + (i + 1 == kSparseDegree));
  }
  return zeros_of(system, kind_of_zeros(system)) == rotations;
}

template <bool Square>
void sparse_product(Word* r, const Word* a, const Word* b, const void* /*system*/) {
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

// A formula has independent products to overlap, so at this size the vector kernel gains nothing.
PmnsProducts short_products(const System& system) {
  using Constants = ScalarSystem<kShortDegree>;
  const auto mul = [](Word* r, const Word* a, const Word* b, const void* constants) {
    scalar_mul(r, a, b, *static_cast<const Constants*>(constants));
  };
  const auto sqr = [](Word* r, const Word* a, const Word* /*b*/, const void* constants) {
    scalar_sqr(r, a, *static_cast<const Constants*>(constants));
  };
  return {{mul, sqr, combine_words<kShortDegree>},
          std::make_shared<Constants>(make_scalar_system<kShortDegree>(system)),
          kShortDegree};
}

}  // namespace

PmnsProducts pmns_products(const System& system, const Features& features) {
  if (is_sparse(system)) {
    return {{sparse_product<false>, sparse_product<true>, combine_words<kSparseDegree>},
            nullptr,
            kSparseDegree};
  }
  if (degree(system.external) == kShortDegree && is_binomial(system.external)) {
    return short_products(system);
  }
  // With no features, there is always an engine.
  std::shared_ptr<const Engine> engine = make_small_engine(system, kind_of_zeros(system), features);
  if (!engine) engine = make_small_engine(system, kind_of_zeros(system), {});
  return {engine->direct, {engine, engine->system}, engine->layout.stride};
}

}  // namespace pmns::detail::curves
