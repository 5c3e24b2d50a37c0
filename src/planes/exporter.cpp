#include "planes/exporter.hpp"

#include <algorithm>

#include "math/polynomial.hpp"

namespace pmns::detail {
Exporter::Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits)
    : layout_(arithmetic.layout()),
      modulus_(limbs_of(system.modulus, index(limbs_in(system.modulus)))),
      divisor_(modulus_),
      bias_bit_(bit_length(2 * operand_bound(system.rho, system.delta))),
      coefficient_limbs_(bias_bit_ / 64 + 1),
      table_(arithmetic.digit_kernels(), rows_per_block(layout_.n, kMaxRows),
             limbs_in(system.modulus) + coefficient_limbs_ + 1) {
  const mpz_class& p = system.modulus;
  const mpz_class over_phi = power_mod(2, -phi_bits, p);
  mpz_class power = over_phi;
  for (std::size_t i = 0; i < table_.rows(); ++i, power = power * system.gamma % p) {
    table_.set(i, power);
  }
  step_ = limbs_of(power_mod(system.gamma, table_.rows(), p), modulus_.size());
  const Polynomial biases(index(layout_.n), -power_of_two(bias_bit_));
  minus_biases_ = limbs_of(evaluate(biases, system.gamma, p) * over_phi % p, table_.limbs());
}

Limbs Exporter::block_sum(const Word* a, int first) const {
  const auto rows = static_cast<int>(table_.rows());
  // The table takes factors of one limb. So limb 0 of every coefficient comes first, then limb 1.
  Limbs factors(index(coefficient_limbs_ * rows));
  for (int i = 0; i < std::min(rows, layout_.n - first); ++i) {
    pack_biased(&factors[index(i)], rows, coefficient_limbs_, a + first + i, layout_, bias_bit_);
  }
  Limbs sum(table_.limbs() + index(coefficient_limbs_));
  for (int limb = coefficient_limbs_; limb-- > 0;) {
    table_.add_to(&sum[index(limb)], &factors[index(limb * rows)]);
  }
  sum.resize(table_.limbs());
  return sum;
}

Limbs Exporter::joined(const Limbs& value, Limbs sum) const {
  if (!value.empty()) {
    sum.resize(std::max(2 * modulus_.size(), sum.size()) + 1);
    add_to(sum, product(value, step_));
  }
  return divisor_(sum);
}

Limbs Exporter::operator()(const Word* a) const {
  const auto rows = static_cast<int>(table_.rows());
  Limbs value;
  for (int first = (layout_.n - 1) / rows * rows; first >= 0; first -= rows) {
    Limbs sum = block_sum(a, first);
    if (first == 0) add_to(sum, minus_biases_);
    value = joined(value, std::move(sum));
  }
  return value;
}

}  // namespace pmns::detail
