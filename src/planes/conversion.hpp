// Integers, as GMP limbs, to and from digit planes. Constant time.
//
// Each direction multiplies by a table of at most a few dozen rows, block after block, so that a
// field's storage stays linear in n.
#pragma once
#include <vector>

#include "planes/arithmetic.hpp"

namespace pmns::detail {

/// Integers of one length, laid out for summing their multiples.
class RowTable {
 public:
  /// Each row gets at least `limbs` limbs.
  RowTable(const DigitKernels& kernels, int rows, int limbs);

  [[nodiscard]] std::size_t rows() const { return index(rows_); }
  [[nodiscard]] std::size_t limbs() const { return index(limbs_); }
  void set(std::size_t row, const mpz_class& x);
  /// Takes a factor for each row. The sum must fit in limbs() limbs.
  void add_to(mp_limb_t* sum, const mp_limb_t* factors) const {
    kernels_.add_rows(sum, table_.data(), factors, rows_, limbs_);
  }

 private:
  const DigitKernels& kernels_;
  int rows_;
  int limbs_;
  Buffer table_;
};

class Importer {
 public:
  Importer(const Arithmetic& arithmetic, const System& system);

  /// x has as many limbs as the modulus, and no more bytes. Gives magnitude 1.
  void operator()(Word* r, Limbs x, Threads threads) const;

 private:
  const Arithmetic& arithmetic_;
  int slot_bits_;
  int piece_bits_;
  RowTable table_;  ///< Row k: the coefficients of 2^(64 k) * phi, none negative, one in each slot.
  Buffer piece_step_;  ///< The ratio of a piece's weight to that of the piece below it
  Buffer block_step_;  ///< The same from one block to the next
};

class Exporter {
 public:
  Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits);

  /// Takes a magnitude of up to 2 (delta + 1). Gives as many limbs as the modulus has.
  Limbs operator()(const Word* a) const;

 private:
  Layout layout_;
  Limbs modulus_;
  int bias_bit_;
  int coefficient_limbs_;
  RowTable table_;  ///< Row i: gamma^i / phi, with room for the carries.
  Limbs step_;      ///< gamma^rows
  Limbs offset_;    ///< Cancels the bias.
};

}  // namespace pmns::detail
