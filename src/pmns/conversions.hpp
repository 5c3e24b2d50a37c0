// From an integer to digit planes, in constant time.
//
// 1. The integer's limbs are taken a *block* at a time, from the top.
// 2. Limb k of a block multiplies row k of a table, which is the element 2^(64 k). A row holds each
//    coefficient in a *slot* of its own, so one sum of integers forms all the coefficients.
// 3. Those are too large for an element. So each slot is cut into *pieces* below rho.
// 4. The field's own arithmetic joins all the pieces of all the blocks, by Horner's rule.
#pragma once
#include "pmns/method.hpp"
#include "pmns/row_table.hpp"

namespace pmns::detail {

class Importer {
 public:
  /// The back end can already multiply and add.
  Importer(const Backend& backend, const Layout& layout, const DigitKernels& kernels,
           const System& system)
      : backend_(backend),
        layout_(layout),
        block_limbs_(rows_per_block(limbs_in(system.modulus), kMaxBlockLimbs)),
        blocks_(divide_up(limbs_in(system.modulus), block_limbs_)),
        // A slot sums a term for each row: a limb times a coefficient below 2 rho. The only limb of
        // a small modulus has no more bytes than it does.
        slot_bits_(std::min(64, round_up(bit_length(system.modulus), 8)) +
                   bit_length(2 * system.rho * block_limbs_)),
        piece_bits_(bit_length(system.rho) - 1),
        top_piece_(round_up(slot_bits_, piece_bits_) - piece_bits_),
        table_(kernels, block_limbs_, divide_up(layout.n * slot_bits_, 64)),
        piece_step_(two_to_the(piece_bits_)) {
    if (blocks_ > 1) block_step_ = two_to_the(64 * block_limbs_ - top_piece_);
    for (int k = 0; k < block_limbs_; ++k) {
      table_.set(index(k), row_of(two_to_the(64 * k), system.rho));
    }
  }

  /// As Backend::from_limbs.
  void operator()(Word* r, Limbs x) const {
    x.resize(index(blocks_ * block_limbs_));
    Limbs slots(table_.limbs() + 1);  // unpack_bits reads a limb past the last slot.
    Buffer piece = backend_.element();

    std::fill_n(r, words_of(layout_), 0);
    int magnitude = 0;  // of r
    for (int block = blocks_; block-- > 0;) {
      std::ranges::fill(slots, 0);
      table_.add_to(slots.data(), &x[index(block * block_limbs_)]);
      for (int bit = top_piece_; bit >= 0; bit -= piece_bits_) {
        if (magnitude > 0) {
          backend_.mul(r, r, (bit == top_piece_ ? block_step_ : piece_step_).data());
          magnitude = 1;
        }
        unpack_bits(piece.data(), layout_, slots.data(), slot_bits_, bit,
                    std::min(piece_bits_, slot_bits_ - bit));
        magnitude = backend_.add(r, r, piece.data(), false, magnitude + 1);
      }
    }
    if (magnitude > 1) backend_.reduce(r, r);
  }

 private:
  // An import row is longer than an export row. This many keep an 8192-bit field under 256 KiB.
  static constexpr int kMaxBlockLimbs = 48;

  // By squaring and doubling.
  [[nodiscard]] Buffer two_to_the(int exponent) const {
    Buffer x = backend_.copy_of(backend_.one());
    for (int bit = bit_length(exponent); bit-- > 0;) {
      backend_.sqr(x.data(), x.data());
      if ((exponent >> bit & 1) != 0) backend_.add(x.data(), x.data(), x.data(), false, 2);
    }
    backend_.reduce(x.data(), x.data());
    return x;
  }

  // A slot cannot be negative. With rho - 1 in each coefficient of a bias, reduce(element - bias) +
  // bias has the same value, and its coefficients are in [0, 2 rho).
  [[nodiscard]] mpz_class row_of(Buffer element, const mpz_class& rho) const {
    const Buffer bias = to_digits(Polynomial(index(layout_.n), rho - 1), layout_);
    backend_.combine(element.data(), element.data(), bias.data(), true);
    backend_.reduce(element.data(), element.data());
    const Polynomial coefficients = from_digits(element.data(), layout_);
    mpz_class slots;
    for (std::size_t i = coefficients.size(); i-- > 0;) {
      slots = (slots << index(slot_bits_)) + coefficients[i] + rho - 1;
    }
    return slots;
  }

  const Backend& backend_;
  Layout layout_;
  int block_limbs_;
  int blocks_;
  int slot_bits_;
  int piece_bits_;
  int top_piece_;  ///< the first bit of a slot's highest piece
  RowTable table_;
  Buffer piece_step_;  ///< The weight of a piece over that of the piece below it
  Buffer block_step_;  ///< The weight of a block's lowest piece over that of the next one's highest
};

/// From digit planes to an integer, in constant time: the polynomial's value at gamma, over phi.
///
/// 1. Each coefficient gets a *bias*, a power of two that keeps it from being negative.
/// 2. The coefficients are taken a *block* at a time, from the top. Coefficient i of a block
///    multiplies row i of a table, which is gamma^i / phi.
/// 3. Horner's rule joins the blocks modulo p, and the last one takes the biases off again.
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
      if (first == 0) mpn_add_n(sum.data(), sum.data(), minus_biases_.data(), std::ssize(sum));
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
