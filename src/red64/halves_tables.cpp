#include "red64/small.hpp"

namespace pmns::detail {
namespace {

// The conditions of "Halves" in docs/bounds.md. `low_norm` is the 1-norm of the low halves of G.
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

}  // namespace pmns::detail
