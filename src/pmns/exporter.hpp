// From digit planes to an integer, in constant time: the polynomial's value at gamma, over phi.
//
// 1. Each coefficient gets a *bias*, a power of two that keeps it from being negative.
// 2. The coefficients are taken a *block* at a time, from the top. Coefficient i of a block
//    multiplies row i of a table, which is gamma^i / phi.
// 3. Horner's rule joins the blocks modulo p, and the last one takes the biases off again.
#pragma once
#include "pmns/method.hpp"
#include "pmns/row_table.hpp"

namespace pmns::detail {

class Exporter {
 public:
  Exporter(const Layout& layout, const DigitKernels& kernels, const System& system, int phi_bits)
      : layout_(layout),
        bias_bit_(bit_length(2 * operand_bound(system.rho, system.delta))),
        coefficient_limbs_(bias_bit_ / 64 + 1),
        table_(kernels, rows_per_block(layout_.n, kMaxRows),
               limbs_in(system.modulus) + coefficient_limbs_ + 1) {
    const mpz_class& p = system.modulus;
    const mpz_class over_phi = power_mod(2, -phi_bits, p);
    mpz_class power = over_phi;
    for (std::size_t i = 0; i < table_.rows(); ++i, power = power * system.gamma % p) {
      table_.set(i, power);
    }
    step_ = limbs_of(power_mod(system.gamma, table_.rows(), p), index(limbs_in(p)));
    const Polynomial biases(index(layout_.n), -power_of_two(bias_bit_));
    minus_biases_ = limbs_of(evaluate(biases, system.gamma, p) * over_phi % p, table_.limbs());
  }

  /// As Backend::to_limbs.
  Limbs operator()(const Word* a, const Divisor& modulo_p) const {
    const auto rows = static_cast<int>(table_.rows());
    Limbs value;
    for (int first = (layout_.n - 1) / rows * rows; first >= 0; first -= rows) {
      Limbs sum = block_sum(a, first);
      if (first == 0) add_to(sum, minus_biases_);
      if (!value.empty()) {
        sum.resize(std::max(2 * value.size(), sum.size()) + 1);
        add_to(sum, product(value, step_));
      }
      value = modulo_p(sum);
    }
    return value;
  }

 private:
  /// Step 2, for the block that starts at coefficient `first`. Gives as many limbs as a row has.
  [[nodiscard]] Limbs block_sum(const Word* a, int first) const {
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

  Layout layout_;
  int bias_bit_;
  int coefficient_limbs_;  ///< with its bias
  RowTable table_;         ///< Rows have room for a coefficient's limbs, and one for the carries.
  Limbs step_;             ///< gamma^rows
  Limbs minus_biases_;
};

}  // namespace pmns::detail
