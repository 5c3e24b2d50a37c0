// What both conversions are built on. Each multiplies by a table of at most a few dozen rows, block
// after block, so that a field's storage stays linear in n.
#pragma once
#include <cassert>

#include "pmns/planes.hpp"
#include "support/limbs.hpp"

namespace pmns::detail {

/// The rows in each of the fewest equal blocks of at most `most` that hold `total`.
constexpr int rows_per_block(int total, int most) {
  return divide_up(total, divide_up(total, most));
}

inline int limbs_in(const mpz_class& x) { return divide_up(bit_length(x), 64); }

/// Integers of one length, laid out for summing their multiples in constant time.
class RowTable {
 public:
  /// Each row gets at least `limbs` limbs.
  RowTable(const DigitKernels& kernels, int rows, int limbs)
      : kernels_(kernels),
        rows_(rows),
        limbs_(round_up(limbs, kLine)),
        table_(index(rows * limbs_)) {
    assert(rows <= kMaxRows);
  }

  [[nodiscard]] std::size_t rows() const { return index(rows_); }
  [[nodiscard]] std::size_t limbs() const { return index(limbs_); }

  void set(std::size_t row, const mpz_class& x) {
    assert(x >= 0 && limbs_in(x) <= limbs_);
    const Limbs all = limbs_of(x, limbs());
    for (std::size_t j = 0; j < limbs(); j += kLine) {
      std::copy_n(&all[j], kLine, table_.data() + j * rows() + row * kLine);
    }
  }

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

}  // namespace pmns::detail
