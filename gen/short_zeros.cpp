#include "gen/short_zeros.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "math/lattice.hpp"

namespace pmns::detail {
namespace {

using Row = std::vector<double>;

constexpr int kMaxSweeps = 32;

Row approximate(const Polynomial& x) {
  Row row;
  row.reserve(x.size());
  for (const mpz_class& coefficient : x) row.push_back(coefficient.get_d());
  return row;
}

void add_multiple(Polynomial& x, const mpz_class& factor, const Polynomial& y) {
  for (std::size_t j = 0; j < x.size(); ++j) x[j] += factor * y[j];
}

mpz_class dot(const Polynomial& x, const Polynomial& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), mpz_class());
}

double rotation_norm(const Polynomial& x, const Row& external) {
  Row row = approximate(x);
  Row sums(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    const double top = row.back();
    for (std::size_t j = row.size(); j-- > 0;) {
      sums[j] += std::abs(row[j]);
      row[j] = (j > 0 ? row[j - 1] : 0) - top * external[j];
    }
  }
  return std::ranges::max(sums);
}

}  // namespace

// The largest sum is a poor guide, since few steps lower it. The sum of 16th powers follows it.
void lower_column_sums(Matrix& basis, std::span<const double> weights) {
  const std::size_t n = basis.size();
  std::vector<Row> rows(n);
  const auto weighted = [&](const Polynomial& x) {
    Row row = approximate(x);
    for (std::size_t j = 0; j < weights.size(); ++j) row[j] *= weights[j];
    return row;
  };
  std::ranges::transform(basis, rows.begin(), weighted);
  Row sums = weighted(column_sums(basis));
  const double scale = 1 / std::ranges::max(sums);
  const auto potential = [&](const Row& x, double factor, const Row& y) {
    double total = 0;
    for (std::size_t j = 0; j < n; ++j) {
      double power = (sums[j] - std::abs(x[j]) + std::abs(x[j] + factor * y[j])) * scale;
      for (int square = 0; square < 4; ++square) power *= power;
      total += power;
    }
    return total;
  };
  double least = potential(rows[0], 0, rows[0]);
  double before = 2 * least;
  for (int sweep = 0; sweep < kMaxSweeps && least < before; ++sweep) {
    before = least;
    for (std::size_t pair = 0; pair < 2 * n * n; ++pair) {
      const std::size_t i = pair / 2 / n;
      const std::size_t k = pair / 2 % n;
      const int sign = pair % 2 == 0 ? 1 : -1;
      const double tried = potential(rows[i], sign, rows[k]);
      if (i == k || tried >= 0.9999 * least) continue;
      least = tried;
      add_multiple(basis[i], sign, basis[k]);
      const Row old = std::exchange(rows[i], weighted(basis[i]));
      for (std::size_t j = 0; j < n; ++j) sums[j] += std::abs(rows[i][j]) - std::abs(old[j]);
    }
  }
}

Matrix by_rotation_norm(const Matrix& basis, const Polynomial& external) {
  const Row approximate_external = approximate(external);
  std::vector<std::pair<double, std::size_t>> order;
  for (const Polynomial& row : basis) {
    order.emplace_back(rotation_norm(row, approximate_external), order.size());
  }
  std::ranges::sort(order);
  Matrix rows;
  for (const auto& [norm, i] : order) rows.push_back(basis[i]);
  return rows;
}

Polynomial find_m(const Matrix& basis, const Polynomial& external) {
  for (const Polynomial& row : by_rotation_norm(basis, external)) {
    if (has_odd_determinant(rotations(row, external))) return row;
  }
  return odd_combination(basis);
}

Polynomial odd_combination(const Matrix& basis) {
  const auto first_row_of_inverse = negated_inverse(basis).front();
  Polynomial m(basis.size());
  for (std::size_t i = 0; i < basis.size(); ++i) {
    if (first_row_of_inverse[i] % 2 != 0) add_multiple(m, 1, basis[i]);
  }
  bool changed = true;
  for (int sweep = 0; sweep < kMaxSweeps && std::exchange(changed, false); ++sweep) {
    for (const Polynomial& row : basis) {
      const mpz_class overlap = dot(m, row);
      const mpz_class length = dot(row, row);
      if (abs(overlap) <= length) continue;
      add_multiple(m, -2 * sgn(overlap) * ((abs(overlap) + length) / (2 * length)), row);
      changed = true;
    }
  }
  return m;
}

}  // namespace pmns::detail
