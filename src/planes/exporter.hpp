// From digit planes to an integer, in constant time: the polynomial's value at gamma, over phi.
//
// 1. Each coefficient gets a *bias*, a power of two that keeps it from being negative.
// 2. The coefficients are taken a *block* at a time, from the top. Coefficient i of a block
//    multiplies row i of a table, which is gamma^i / phi.
// 3. Horner's rule joins the blocks modulo p, and the last one takes the biases off again.
#pragma once
#include "planes/arithmetic.hpp"
#include "planes/row_table.hpp"

namespace pmns::detail {

class Exporter {
 public:
  Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits);

  /// Takes a magnitude of up to 2 (delta + 1). Gives as many limbs as the modulus has.
  Limbs operator()(const Word* a) const;

 private:
  /// Step 2, for the block that starts at coefficient `first`. Gives as many limbs as a row has.
  [[nodiscard]] Limbs block_sum(const Word* a, int first) const;
  /// (value * step_ + sum) mod p. The first block has no value yet.
  [[nodiscard]] Limbs joined(const Limbs& value, Limbs sum) const;

  Layout layout_;
  Limbs modulus_;
  Divisor divisor_;
  int bias_bit_;
  int coefficient_limbs_;  ///< with its bias
  RowTable table_;         ///< Rows have room for a coefficient's limbs, and one for the carries.
  Limbs step_;             ///< gamma^rows
  Limbs minus_biases_;
};

}  // namespace pmns::detail
