#include "planes/importer.hpp"

#include <algorithm>

namespace pmns::detail {
namespace {

// An import row is longer than an export row. This many keep an 8192-bit field under 256 KiB.
constexpr int kMaxBlockLimbs = 48;

// A slot sums a term for each row: a limb times a coefficient below 2 rho. The only limb of a
// small modulus has no more bytes than it does.
int slot_bits_for(const System& system, int rows) {
  const int limb_bits = std::min(64, round_up(bit_length(system.modulus), 8));
  return limb_bits + bit_length(2 * system.rho * rows);
}

// By squaring and doubling.
Buffer element_power_of_two(const Arithmetic& arithmetic, int exponent) {
  Buffer x = arithmetic.element_one();
  for (int bit = bit_length(exponent); bit-- > 0;) {
    arithmetic.mul(x.data(), x.data(), nullptr, Threads::one);
    if ((exponent >> bit & 1) != 0) {
      arithmetic.add(x.data(), x.data(), x.data(), false, 2, Threads::one);
    }
  }
  arithmetic.reduce(x.data(), x.data(), Threads::one);
  return x;
}

}  // namespace

Importer::Sizes::Sizes(const System& system)
    : block_limbs(rows_per_block(limbs_in(system.modulus), kMaxBlockLimbs)),
      blocks(divide_up(limbs_in(system.modulus), block_limbs)),
      slot_bits(slot_bits_for(system, block_limbs)),
      piece_bits(bit_length(system.rho) - 1),
      top_piece(round_up(slot_bits, piece_bits) - piece_bits) {}

Importer::Importer(const Arithmetic& arithmetic, const System& system)
    : arithmetic_(arithmetic),
      sizes_(system),
      table_(arithmetic.digit_kernels(), sizes_.block_limbs,
             divide_up(arithmetic.layout().n * sizes_.slot_bits, 64)),
      piece_step_(element_power_of_two(arithmetic, sizes_.piece_bits)) {
  if (sizes_.blocks > 1) {
    block_step_ = element_power_of_two(arithmetic, 64 * sizes_.block_limbs - sizes_.top_piece);
  }
  for (int k = 0; k < sizes_.block_limbs; ++k) {
    table_.set(index(k), row_of(element_power_of_two(arithmetic, 64 * k), system.rho));
  }
}

// A slot cannot be negative. With rho - 1 in each coefficient of a bias, reduce(element - bias) +
// bias has the same value, and its coefficients are in [0, 2 rho).
mpz_class Importer::row_of(Buffer element, const mpz_class& rho) const {
  const Layout& layout = arithmetic_.layout();
  const Buffer bias = to_digits(Polynomial(index(layout.n), rho - 1), layout);
  arithmetic_.combine(element.data(), element.data(), bias.data(), true);
  arithmetic_.reduce(element.data(), element.data(), Threads::one);
  const Polynomial coefficients = from_digits(element.data(), layout);
  mpz_class slots;
  for (std::size_t i = coefficients.size(); i-- > 0;) {
    slots = (slots << index(sizes_.slot_bits)) + coefficients[i] + rho - 1;
  }
  return slots;
}

void Importer::operator()(Word* r, Limbs x, Threads threads) const {
  const Layout& layout = arithmetic_.layout();
  x.resize(index(sizes_.blocks * sizes_.block_limbs));
  Limbs slots(table_.limbs() + 1);  // unpack_bits reads a limb past the last slot.
  Buffer piece = arithmetic_.buffer();

  std::fill_n(r, words_of(layout), 0);
  int magnitude = 0;  // of r
  for (int block = sizes_.blocks; block-- > 0;) {
    std::ranges::fill(slots, 0);
    table_.add_to(slots.data(), &x[index(block * sizes_.block_limbs)]);
    for (int bit = sizes_.top_piece; bit >= 0; bit -= sizes_.piece_bits) {
      if (magnitude > 0) {
        const Buffer& step = bit == sizes_.top_piece ? block_step_ : piece_step_;
        arithmetic_.mul(r, r, step.data(), threads);
        magnitude = 1;
      }
      unpack_bits(piece.data(), layout, slots.data(), sizes_.slot_bits, bit,
                  std::min(sizes_.piece_bits, sizes_.slot_bits - bit));
      magnitude = arithmetic_.add(r, r, piece.data(), false, magnitude + 1, threads);
    }
  }
  if (magnitude > 1) arithmetic_.reduce(r, r, threads);
}

}  // namespace pmns::detail
