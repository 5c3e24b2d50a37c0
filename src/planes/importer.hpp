// From an integer to digit planes, in constant time.
//
// 1. The integer's limbs are taken a *block* at a time, from the top.
// 2. Limb k of a block multiplies row k of a table, which is the element 2^(64 k). A row holds each
//    coefficient in a *slot* of its own, so one sum of integers forms all the coefficients.
// 3. Those are too large for an element. So each slot is cut into *pieces* below rho.
// 4. The field's own arithmetic joins all the pieces of all the blocks, by Horner's rule.
#pragma once
#include "planes/arithmetic.hpp"
#include "planes/row_table.hpp"

namespace pmns::detail {

class Importer {
 public:
  Importer(const Arithmetic& arithmetic, const System& system);

  /// x has as many limbs as the modulus, and no more bytes. Gives magnitude 1.
  void operator()(Word* r, Limbs x, Threads threads) const;

 private:
  struct Sizes {
    explicit Sizes(const System& system);

    int block_limbs;
    int blocks;
    int slot_bits;
    int piece_bits;
    int top_piece;  ///< the first bit of a slot's highest piece
  };

  [[nodiscard]] mpz_class row_of(Buffer element, const mpz_class& rho) const;

  const Arithmetic& arithmetic_;
  Sizes sizes_;
  RowTable table_;
  Buffer piece_step_;  ///< The weight of a piece over that of the piece below it
  Buffer block_step_;  ///< The weight of a block's lowest piece over that of the next one's highest
};

}  // namespace pmns::detail
