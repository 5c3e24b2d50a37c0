#include "red64/kernels.hpp"
#include "red64/small.hpp"

namespace pmns::detail {
namespace {

// 16 products of such entries and halves of words stay below 2^62.
constexpr int kInverseBits = 27;

using Reals = std::vector<std::vector<double>>;

// Gauss-Jordan. Its errors cost no correctness, since `fits` checks the result in integers.
Reals rough_inverse(const Matrix& rows) {
  const std::size_t n = rows.size();
  Reals work(n, std::vector<double>(2 * n));
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) work[i][j] = rows[i][j].get_d();
    work[i][n + i] = 1;
  }
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) {
      if (std::abs(work[i][k]) > std::abs(work[k][k])) std::swap(work[i], work[k]);
    }
    const double pivot = work[k][k];
    for (double& entry : work[k]) entry /= pivot;
    for (std::size_t i = 0; i < n; ++i) {
      const double factor = i == k ? 0 : work[i][k];
      for (std::size_t j = k; j < 2 * n; ++j) work[i][j] -= factor * work[k][j];
    }
  }
  for (auto& row : work) row.erase(row.begin(), row.begin() + std::ssize(rows));
  return work;
}

// The conditions of "The nearest zero" in docs/internals/bounds.md, all times 2^(32 + shift).
bool fits(const System& system, const Matrix& rows, const Matrix& inverse, int shift) {
  const std::size_t n = rows.size();
  const mpz_class scale = power_of_two(32 + shift);
  const mpz_class operand = 2 * operand_bound(system.rho, system.delta);
  const Polynomial omega = column_sums(inverse);
  if ((operand + power_of_two(32)) * max_norm(omega) >= scale << 30) return false;
  mpz_class entry;
  for (std::size_t j = 0; j < n; ++j) {
    mpz_class bound;
    for (std::size_t i = 0; i < n; ++i) {
      entry = i == j ? -scale : mpz_class(0);
      for (std::size_t k = 0; k < n; ++k) {
        mpz_addmul(entry.get_mpz_t(), inverse[i][k].get_mpz_t(), rows[k][j].get_mpz_t());
      }
      bound += operand * abs(entry) + (scale / 2 + (omega[i] << 32)) * abs(rows[i][j]);
    }
    if (bound >= system.rho * scale) return false;
  }
  return true;
}

}  // namespace

Reducer make_nearest_reducer(const System& system, Zeros zeros, const Layout& layout,
                             const Features& features) {
  if (layout.n > kMaxNearestDegree) return {};
  const Matrix rows = zeros_of(system, zeros);
  const Reals rough = rough_inverse(rows);
  double largest = 0;
  for (const auto& row : rough) {
    for (const double entry : row) {
      if (!std::isfinite(entry)) return {};
      largest = std::max(largest, std::abs(entry));
    }
  }
  if (largest == 0) return {};
  const int shift = std::min(kInverseBits - 1 - std::ilogb(largest) - 32, 62);
  if (shift < 1) return {};

  const auto tables = make_wiped<NearestSystem>();
  Matrix inverse(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    NearestSystem::Row& row = tables->rows[i];
    for (std::size_t j = 0; j < rows.size(); ++j) {
      row.inverse[j] = std::lround(std::ldexp(rough[i][j], 32 + shift));
      row.basis[j] = rows[i][j].get_si();
      row.high[j] = (row.basis[j] + (Word{1} << 31)) >> 32;
      inverse[i].emplace_back(row.inverse[j]);
    }
  }
  if (!fits(system, rows, inverse, shift)) return {};
  tables->n = layout.n;
  tables->shift = shift;
  tables->stride = layout.stride;
  return {PMNS_KERNELS_FOR(features, kNearestKernels).for_degree(layout.n), tables};
}

}  // namespace pmns::detail
