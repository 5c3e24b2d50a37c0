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
  int slot_bits_;
  int piece_bits_;
  std::size_t row_limbs_;
  Limbs table_;  ///< Row k: the coefficients of 2^(64 k) * phi, none negative, one in each slot.
  Buffer piece_step_;  ///< The ratio of a piece's weight to that of the piece below it
  Buffer block_step_;  ///< The same from one block to the next
};

class Exporter {
 public:
  Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits);

  /// Takes a magnitude of up to 2 (delta + 1). Gives as many limbs as the modulus has.
  Limbs operator()(const Word* a) const;

 private:
  const DigitKernels& kernels_;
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
