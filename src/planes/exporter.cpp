#include "planes/exporter.hpp"

#include <algorithm>

#include "math/polynomial.hpp"

namespace pmns::detail {
namespace {

Limbs scratch(mp_size_t size) { return Limbs(static_cast<std::size_t>(size)); }

// The sum must fit in x's limbs, which are as many as y's.
void add_to(Limbs& x, const Limbs& y) { mpn_add_n(x.data(), x.data(), y.data(), std::ssize(x)); }

}  // namespace

Exporter::Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits)
    : layout_(arithmetic.layout()),
      modulus_(limbs_of(system.modulus, index(limbs_in(system.modulus)))),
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
  const mp_size_t size = std::ssize(modulus_);
  if (!value.empty()) {
    Limbs product(std::max(2 * modulus_.size(), sum.size()) + 1);
    mpn_sec_mul(product.data(), value.data(), size, step_.data(), size,
                scratch(mpn_sec_mul_itch(size, size)).data());
    sum.resize(product.size());
    add_to(sum, product);
  }
  mpn_sec_div_r(sum.data(), std::ssize(sum), modulus_.data(), size,
                scratch(mpn_sec_div_r_itch(std::ssize(sum), size)).data());
  sum.resize(modulus_.size());
  return sum;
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
