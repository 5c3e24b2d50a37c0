// Integers, as GMP limbs, to and from digit planes. Constant time.
//
// Each direction multiplies by a table of at most a few dozen rows, block after block, so that a
// field's storage stays linear in n.
#pragma once
#include <vector>

#include "core/arithmetic.hpp"

namespace pmns::detail {

using Limbs = std::vector<mp_limb_t>;

/// The low `count` limbs of the magnitude.
Limbs limbs_of(const mpz_class& x, std::size_t count);

class Importer {
 public:
  Importer(const Arithmetic& arithmetic, const System& system);

  /// x has as many limbs as the modulus, and no more bytes. Gives magnitude 1.
  void operator()(Word* r, const Limbs& x, Threads threads) const;

 private:
  const Arithmetic& arithmetic_;
  std::size_t rows_;
  int sum_bits_;
  int slot_limbs_;
  int piece_bits_;
  Limbs table_;                  ///< Row k: the coefficients, none negative, of 2^(64 k) * phi.
  std::vector<Buffer> weights_;  ///< of each piece of each block's sum
};

class Exporter {
 public:
  Exporter(const Layout& layout, const System& system, int phi_bits);

  /// Takes a magnitude of up to 2 (delta + 1). Gives as many limbs as the modulus has.
  Limbs operator()(const Word* a) const;

 private:
  Layout layout_;
  Limbs modulus_;
  int rows_;
  int bias_bit_;
  int coefficient_limbs_;
  std::size_t row_limbs_;
  Limbs table_;   ///< Row i: gamma^i / phi, with room for the carries.
  Limbs step_;    ///< gamma^rows
  Limbs offset_;  ///< Cancels the bias.
};

}  // namespace pmns::detail
