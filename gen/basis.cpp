// Gradual lattice reduction.
//
// The rows start as [r gamma^i mod p | unit vector i] and [p | 0], so only the first column is
// large. It is fed in a few bits a round. A round reduces a copy in doubles and applies the
// transform exactly, so precision can cost time but never a wrong basis. The rounds go on, weighing
// that column ever more, until n rows have a zero in it: those are the basis. The random r hides
// any structure in the powers of gamma, such as a Mersenne prime gives them.
#include "gen/basis.hpp"

#include "gen/flint.hpp"
// After gen/flint.hpp, which includes GMP.
#include <flint/fmpz_lll.h>

#include <algorithm>

#include "gen/lll.hpp"
#include "simd/buffer.hpp"
#include "simd/features.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

constexpr int kFewestBits = 4;

class Round {
 public:
  explicit Round(int n)
      : n_(n), stride_(round_up(n, kLine)), rows_(index(n * stride_)), change_(index(n * stride_)) {
    for (int i = 0; i < n; ++i) at(change_, i, i) = 1;
  }

  double& entry(int i, int j) { return at(rows_, i, j); }

  // False if the doubles ran out of precision. Deep insertions may stop early.
  bool reduce(FlintMatrix& transform, bool deep) {
    const long budget = 20000 + (deep ? 40L : 200L) * n_ * n_;
    const LllProblem problem{n_, stride_, &entry(0, 0), &at(change_, 0, 0), deep, budget};
    if (!PMNS_KERNELS_FOR(features_, kLllKernel).reduce(problem) && !deep) return false;
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < n_; ++j) {
        if (!(std::abs(at(change_, i, j)) < 0x1p44)) return false;
        fmpz_set_si(transform.at(i, j), static_cast<long>(at(change_, i, j)));
      }
    }
    return true;
  }

 private:
  double& at(Buffer& matrix, int i, int j) const {
    return reinterpret_cast<double*>(matrix.data())[i * stride_ + j];
  }

  int n_;
  int stride_;
  Features features_ = usable_features();
  Buffer rows_;
  Buffer change_;
};

Polynomial row_of(FlintMatrix& matrix, int i) {
  Polynomial row;
  for (long j = 0; j < fmpz_mat_ncols(matrix.get()); ++j) row.push_back(to_mpz(matrix.at(i, j)));
  return row;
}

// The large column is kept apart, so that each exact product has entries of one size.
class Knapsack {
 public:
  Knapsack(const mpz_class& modulus, const mpz_class& gamma, int n, Context& context)
      : n_(n), large_(n + 1, 1), small_(n + 1, n), transform_(n + 1, n + 1) {
    mpz_class power;
    while (gcd(power, modulus) != 1) power = context.random_below(modulus);
    for (int i = 0; i < n; ++i, power = power * gamma % modulus) {
      fmpz_set_mpz(large_.at(i, 0), power.get_mpz_t());
      fmpz_one(small_.at(i, i));
    }
    fmpz_set_mpz(large_.at(n, 0), modulus.get_mpz_t());
  }

  // Reduces with the large column divided by 2^hidden.
  bool round(int hidden) {
    Round round(n_ + 1);
    for (int i = 0; i <= n_; ++i) {
      slong exponent = 0;
      const double mantissa = fmpz_get_d_2exp(&exponent, large_.at(i, 0));
      round.entry(i, 0) = std::ldexp(mantissa, static_cast<int>(exponent) - hidden);
      for (int j = 0; j < n_; ++j) round.entry(i, j + 1) = fmpz_get_d(small_.at(i, j));
    }
    if (!round.reduce(transform_, false)) return false;
    fmpz_mat_mul(large_.get(), transform_.get(), large_.get());
    fmpz_mat_mul(small_.get(), transform_.get(), small_.get());
    return true;
  }

  // The same with FLINT's LLL, which is slow but raises its precision as it needs.
  void exact_round(int hidden) {
    FlintMatrix whole(n_ + 1, n_ + 1);
    for (int i = 0; i <= n_; ++i) {
      fmpz_mul_2exp(whole.at(i, 0), large_.at(i, 0), index(std::max(-hidden, 0)));
      for (int j = 0; j < n_; ++j) {
        fmpz_mul_2exp(whole.at(i, j + 1), small_.at(i, j), index(std::max(hidden, 0)));
      }
    }
    fmpz_lll_t settings;
    fmpz_lll_context_init_default(settings);
    fmpz_mat_one(transform_.get());
    fmpz_lll(whole.get(), transform_.get(), settings);
    fmpz_mat_mul(large_.get(), transform_.get(), large_.get());
    fmpz_mat_mul(small_.get(), transform_.get(), small_.get());
  }

  Matrix zeros() {
    Matrix rows;
    for (int i = 0; i <= n_; ++i) {
      if (fmpz_is_zero(large_.at(i, 0)) != 0) rows.push_back(row_of(small_, i));
    }
    return rows;
  }

 private:
  int n_;
  FlintMatrix large_;
  FlintMatrix small_;
  FlintMatrix transform_;
};

}  // namespace

Matrix reduced_basis(const mpz_class& modulus, const mpz_class& gamma, int n, Context& context,
                     int bits_per_round) {
  Knapsack knapsack(modulus, gamma, n, context);
  const int bits = bit_length(modulus);
  const std::string stage = formatted("reducing the lattice, n = {}", n);
  // With this weight, LLL's own guarantee puts the n zeros first.
  const int heaviest = bits + n + 64;
  for (int hidden = bits; hidden > -heaviest;) {
    context.report(stage, std::min(1.0, (bits - hidden) / (bits + 1.0 * bits / n + 40)));
    int step = bits_per_round;
    while (step >= kFewestBits && !knapsack.round(hidden - step)) step /= 2;
    if (step < kFewestBits) knapsack.exact_round(hidden - (step = 8 * kBitsPerRound));
    hidden -= step;
    if (hidden > 0) continue;
    Matrix rows = knapsack.zeros();
    if (std::ssize(rows) < n) continue;
    context.report(stage, 1);
    return rows;
  }
  throw NoSystem(Cause::bounds, "the lattice reduction did not converge; try another seed");
}

void deepen(Matrix& basis, const Context& context, std::span<const double> weights) {
  const auto n = static_cast<int>(basis.size());
  FlintMatrix exact(n, n);
  FlintMatrix transform(n, n);
  Round round(n);
  context.report("shortening the basis", 0);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      fmpz_set_mpz(exact.at(i, j), basis[index(i)][index(j)].get_mpz_t());
      round.entry(i, j) = fmpz_get_d(exact.at(i, j)) * (weights.empty() ? 1 : weights[index(j)]);
    }
  }
  if (!round.reduce(transform, true)) return;
  fmpz_mat_mul(exact.get(), transform.get(), exact.get());
  for (int i = 0; i < n; ++i) basis[index(i)] = row_of(exact, i);
  context.report("shortening the basis", 1);
}

}  // namespace pmns::detail
