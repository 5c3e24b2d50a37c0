#include "math/lattice.hpp"

#include <algorithm>
#include <bitset>
#include <pmns/error.hpp>

namespace pmns::detail {

Matrix zeros_of(const System& system, Zeros zeros) {
  return zeros == Zeros::basis ? system.basis : rotations(system.m, system.external);
}

Polynomial column_sums(const Matrix& rows) {
  Polynomial sums(rows.front().size());
  for (const Polynomial& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] < 0) {
        sums[j] -= row[j];
      } else {
        sums[j] += row[j];
      }
    }
  }
  return sums;
}

bool has_odd_determinant(const Matrix& rows) {
  std::vector<std::bitset<kMaxDegree>> pivots(rows.size());
  for (const Polynomial& row : rows) {
    std::bitset<kMaxDegree> bits;
    for (std::size_t j = 0; j < row.size(); ++j) bits[j] = mpz_odd_p(row[j].get_mpz_t()) != 0;
    std::size_t j = 0;
    for (; j < row.size() && !(bits[j] && pivots[j].none()); ++j) {
      if (bits[j]) bits ^= pivots[j];
    }
    if (j == row.size()) return false;
    pivots[j] = bits;
  }
  return true;
}

std::vector<std::vector<Uint128>> negated_inverse(const Matrix& rows) {
  const std::size_t n = rows.size();
  std::vector work(n, std::vector<Uint128>(2 * n));
  for (std::size_t i = 0; i < n; ++i) {
    std::ranges::transform(rows[i], work[i].begin(), low_words);
    work[i][n + i] = -Uint128{1};
  }
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t odd = k;
    while (work.at(odd)[k] % 2 == 0) ++odd;
    std::swap(work[k], work[odd]);
    const Uint128 scale = inverse_of_odd(work[k][k]);
    for (Uint128& entry : work[k]) entry *= scale;
    for (std::size_t i = 0; i < n; ++i) {
      const Uint128 factor = work[i][k];
      if (i == k) continue;
      for (std::size_t j = k; j < 2 * n; ++j) work[i][j] -= factor * work[k][j];
    }
  }
  for (auto& row : work) row.erase(row.begin(), row.begin() + std::ssize(rows));
  return work;
}

Lattice::Lattice(Matrix rows) : rows_(std::move(rows)), inverse_(negated_inverse(rows_)) {}

Polynomial Lattice::quotient(const Polynomial& c, int bits) const {
  std::vector<Uint128> sums(c.size());
  for (std::size_t i = 0; i < c.size(); ++i) {
    const Uint128 factor = low_words(c[i]);
    for (std::size_t j = 0; j < c.size(); ++j) sums[j] += factor * inverse_[i][j];
  }
  Polynomial q;
  for (const Uint128 sum : sums) {
    q.push_back(from_words(static_cast<Int128>(sum << (128 - bits)) >> (128 - bits)));
  }
  return q;
}

Polynomial Lattice::divide(Polynomial c, int bits) const {
  const Polynomial q = quotient(c, bits);
  for (std::size_t i = 0; i < c.size(); ++i) {
    for (std::size_t j = 0; j < c.size(); ++j) {
      mpz_addmul(c[j].get_mpz_t(), q[i].get_mpz_t(), rows_[i][j].get_mpz_t());
    }
  }
  for (mpz_class& coefficient : c) coefficient >>= index(bits);
  return c;
}

// Each step divides what is left of the integer by 2^128, and adds at most half of a column's sum.
// The last two make what is left, and then the excess over that half, too small to count.
Polynomial represent_power_of_two(const System& system, Zeros zeros, int exponent) {
  const Lattice lattice(zeros_of(system, zeros));
  const int steps = bit_length(system.modulus) / 128 + 4;
  Polynomial x(system.external.size() - 1);
  x[0] = power_mod(2, exponent + 128 * steps, system.modulus);
  for (int step = 0; step < steps; ++step) x = lattice.divide(x, 128);
  if (max_norm(x) >= system.rho) throw Error("rho is too small to represent every value");
  return x;
}

}  // namespace pmns::detail
