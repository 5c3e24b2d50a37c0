#include "core/conversion.hpp"

#include <algorithm>

#include "core/polynomial.hpp"

namespace pmns::detail {
namespace {

// An import row is longer than an export row. This many keep an 8192-bit field under 256 KiB.
constexpr std::size_t kMaxImportRows = 48;

// The rows in each of the fewest blocks of at most `most`.
std::size_t rows_per_block(std::size_t total, std::size_t most) {
  const std::size_t blocks = (total + most - 1) / most;
  return (total + blocks - 1) / blocks;
}

mp_size_t size_of(const Limbs& x) { return std::ssize(x); }

void append(Limbs& table, const mpz_class& x, std::size_t count) {
  const Limbs limbs = limbs_of(x, count);
  table.insert(table.end(), limbs.begin(), limbs.end());
}

Buffer element_power_of_two(const Arithmetic& arithmetic, int exponent) {
  Buffer x = arithmetic.one();
  for (int bit = bit_length(exponent); bit-- > 0;) {
    arithmetic.mul(x.data(), x.data(), nullptr, Threads::one);
    if ((exponent >> bit & 1) != 0)
      arithmetic.add(x.data(), x.data(), x.data(), false, 2, Threads::one);
  }
  arithmetic.reduce(x.data(), x.data(), Threads::one);
  return x;
}

}  // namespace

Limbs limbs_of(const mpz_class& x, std::size_t count) {
  Limbs limbs(count);
  std::copy_n(mpz_limbs_read(x.get_mpz_t()), std::min(count, mpz_size(x.get_mpz_t())),
              limbs.begin());
  return limbs;
}

Importer::Importer(const Arithmetic& arithmetic, const System& system)
    : arithmetic_(arithmetic),
      rows_(rows_per_block(mpz_size(system.modulus.get_mpz_t()), kMaxImportRows)),
      slot_bits_(std::min(64, round_up(bit_length(system.modulus), 8)) +
                 bit_length(2 * system.rho * rows_)),
      piece_bits_(bit_length(system.rho) - 1),
      row_limbs_(index(round_up(arithmetic.layout().n * slot_bits_, 64 * kLine) / 64)),
      piece_step_(element_power_of_two(arithmetic, piece_bits_)) {
  if (rows_ < mpz_size(system.modulus.get_mpz_t())) {
    const int top_piece = round_up(slot_bits_, piece_bits_) - piece_bits_;
    block_step_ = element_power_of_two(arithmetic, 64 * static_cast<int>(rows_) - top_piece);
  }
  // Subtracting the bias, reducing, and adding it again keeps the value.
  const Layout& layout = arithmetic.layout();
  const Buffer bias = to_digits(Polynomial(index(layout.n), system.rho - 1), layout);
  table_.reserve(rows_ * row_limbs_);
  for (int k = 0; index(k) < rows_; ++k) {
    Buffer row = element_power_of_two(arithmetic, 64 * k);
    arithmetic.digit_kernels().add(row.data(), row.data(), bias.data(), true, layout);
    arithmetic.reduce(row.data(), row.data(), Threads::one);
    const Polynomial coefficients = from_digits(row.data(), layout);
    mpz_class slots;
    for (std::size_t i = coefficients.size(); i-- > 0;) {
      slots = (slots << index(slot_bits_)) + coefficients[i] + system.rho - 1;
    }
    append(table_, slots, row_limbs_);
  }
}

// A block's sum has wide coefficients. They are cut into pieces below rho, which are elements, and
// Horner's rule runs over all the pieces.
void Importer::operator()(Word* r, const Limbs& x, Threads threads) const {
  Limbs sum(row_limbs_ + 1);
  Buffer piece = arithmetic_.buffer();
  arithmetic_.copy(r, arithmetic_.zero().data());
  int magnitude = 1;
  for (std::size_t block = (x.size() - 1) / rows_ + 1; block-- > 0;) {
    std::ranges::fill(sum, 0);
    arithmetic_.digit_kernels().add_rows(
        sum.data(), table_.data(), &x[block * rows_],
        static_cast<int>(std::min(rows_, x.size() - block * rows_)), static_cast<int>(row_limbs_));
    for (int bit = round_up(slot_bits_, piece_bits_) - piece_bits_; bit >= 0; bit -= piece_bits_) {
      unpack_bits(piece.data(), arithmetic_.layout(), sum.data(), slot_bits_, bit,
                  std::min(piece_bits_, slot_bits_ - bit));
      magnitude = arithmetic_.add(r, r, piece.data(), false, magnitude, threads);
      if (bit > 0 || block > 0) {
        arithmetic_.mul(r, r, (bit > 0 ? piece_step_ : block_step_).data(), threads);
        magnitude = 2;
      }
    }
  }
  if (magnitude > 1) arithmetic_.reduce(r, r, threads);
}

Exporter::Exporter(const Arithmetic& arithmetic, const System& system, int phi_bits)
    : kernels_(arithmetic.digit_kernels()),
      layout_(arithmetic.layout()),
      modulus_(limbs_of(system.modulus, mpz_size(system.modulus.get_mpz_t()))),
      rows_(static_cast<int>(rows_per_block(index(layout_.n), kMaxRows))),
      bias_bit_(bit_length(2 * operand_bound(system.rho, system.delta))),
      coefficient_limbs_(bias_bit_ / 64 + 1),
      row_limbs_(
          index(round_up(static_cast<int>(modulus_.size()) + coefficient_limbs_ + 1, kLine))) {
  const mpz_class& p = system.modulus;
  const mpz_class over_phi = power_mod(2, -phi_bits, p);
  table_.reserve(index(rows_) * row_limbs_);
  mpz_class power = over_phi;
  for (int i = 0; i < rows_; ++i, power = power * system.gamma % p)
    append(table_, power, row_limbs_);
  step_ = limbs_of(power_mod(system.gamma, rows_, p), modulus_.size());
  const Polynomial bias(index(layout_.n), -power_of_two(bias_bit_));
  offset_ = limbs_of(evaluate(bias, system.gamma, p) * over_phi % p, row_limbs_);
}

// Horner's rule over the blocks, and within one over the limbs of the coefficients.
Limbs Exporter::operator()(const Word* a) const {
  const mp_size_t size = size_of(modulus_);
  const mp_size_t wide = std::max(2 * size, size_of(offset_)) + 1;
  Limbs scratch(static_cast<std::size_t>(
      std::max(mpn_sec_mul_itch(size, size), mpn_sec_div_r_itch(wide, size))));
  Limbs factors(index(coefficient_limbs_ * kMaxRows));
  Limbs value;
  for (int block = (layout_.n - 1) / rows_ * rows_; block >= 0; block -= rows_) {
    const int rows = std::min(rows_, layout_.n - block);
    for (int i = 0; i < rows; ++i) {
      pack_biased(&factors[index(i)], kMaxRows, coefficient_limbs_, a + block + i, layout_,
                  bias_bit_);
    }
    Limbs sum(row_limbs_ + index(coefficient_limbs_));
    for (int l = coefficient_limbs_; l-- > 0;) {
      kernels_.add_rows(&sum[index(l)], table_.data(), &factors[index(l * kMaxRows)], rows,
                        static_cast<int>(row_limbs_));
    }
    sum.resize(row_limbs_);
    if (block == 0) mpn_add_n(sum.data(), sum.data(), offset_.data(), size_of(sum));
    if (!value.empty()) {
      Limbs product(static_cast<std::size_t>(wide));
      mpn_sec_mul(product.data(), value.data(), size, step_.data(), size, scratch.data());
      sum.resize(product.size());
      mpn_add_n(sum.data(), sum.data(), product.data(), wide);
    }
    mpn_sec_div_r(sum.data(), size_of(sum), modulus_.data(), size, scratch.data());
    sum.resize(modulus_.size());
    value = std::move(sum);
  }
  return value;
}

}  // namespace pmns::detail
