#include "planes/conversion.hpp"

#include <algorithm>

#include "math/polynomial.hpp"

namespace pmns::detail {
namespace {

// An import row is longer than an export row. This many keep an 8192-bit field under 256 KiB.
constexpr int kMaxImportRows = 48;

int ceiling(int x, int divisor) { return (x + divisor - 1) / divisor; }

// The rows in each of the fewest blocks of at most `most`.
int rows_per_block(int total, int most) { return ceiling(total, ceiling(total, most)); }

int limbs_in(const mpz_class& x) { return ceiling(bit_length(x), 64); }

Buffer element_power_of_two(const Arithmetic& arithmetic, int exponent) {
  Buffer x = arithmetic.one();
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

RowTable::RowTable(const DigitKernels& kernels, int rows, int limbs)
    : kernels_(kernels),
      rows_(rows),
      limbs_(round_up(limbs, kLine)),
      table_(index(rows * limbs_)) {}

void RowTable::set(std::size_t row, const mpz_class& x) {
  const Limbs digits = limbs_of(x, limbs());
  for (std::size_t j = 0; j < limbs(); j += kLine) {
    std::copy_n(&digits[j], kLine, table_.data() + j * rows() + row * kLine);
  }
}

Importer::Importer(const Arithmetic& arithmetic, const System& system)
    : arithmetic_(arithmetic),
      slot_bits_(
          std::min(64, round_up(bit_length(system.modulus), 8)) +
          bit_length(2 * system.rho * rows_per_block(limbs_in(system.modulus), kMaxImportRows))),
      piece_bits_(bit_length(system.rho) - 1),
      table_(arithmetic.digit_kernels(), rows_per_block(limbs_in(system.modulus), kMaxImportRows),
             ceiling(arithmetic.layout().n * slot_bits_, 64)),
      piece_step_(element_power_of_two(arithmetic, piece_bits_)) {
  const auto rows = static_cast<int>(table_.rows());
  if (rows < limbs_in(system.modulus)) {
    const int top_piece = round_up(slot_bits_, piece_bits_) - piece_bits_;
    block_step_ = element_power_of_two(arithmetic, 64 * rows - top_piece);
  }
  // Subtracting the bias, reducing, and adding it again keeps the value.
  const Layout& layout = arithmetic.layout();
  const Buffer bias = to_digits(Polynomial(index(layout.n), system.rho - 1), layout);
  for (int k = 0; k < rows; ++k) {
    Buffer row = element_power_of_two(arithmetic, 64 * k);
    arithmetic.digit_kernels().add(row.data(), row.data(), bias.data(), true, layout);
    arithmetic.reduce(row.data(), row.data(), Threads::one);
    const Polynomial coefficients = from_digits(row.data(), layout);
    mpz_class slots;
    for (std::size_t i = coefficients.size(); i-- > 0;) {
      slots = (slots << index(slot_bits_)) + coefficients[i] + system.rho - 1;
    }
    table_.set(index(k), slots);
  }
}

// A block's sum has wide coefficients. They are cut into pieces below rho, which are elements, and
// Horner's rule runs over all the pieces.
void Importer::operator()(Word* r, Limbs x, Threads threads) const {
  const std::size_t blocks = (x.size() - 1) / table_.rows() + 1;
  x.resize(blocks * table_.rows());
  Limbs sum(table_.limbs() + 1);
  Buffer piece = arithmetic_.buffer();
  arithmetic_.copy(r, arithmetic_.zero().data());
  int magnitude = 1;
  for (std::size_t block = blocks; block-- > 0;) {
    std::ranges::fill(sum, 0);
    table_.add_to(sum.data(), &x[block * table_.rows()]);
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
    : layout_(arithmetic.layout()),
      modulus_(limbs_of(system.modulus, index(limbs_in(system.modulus)))),
      bias_bit_(bit_length(2 * operand_bound(system.rho, system.delta))),
      coefficient_limbs_(bias_bit_ / 64 + 1),
      table_(arithmetic.digit_kernels(), rows_per_block(layout_.n, kMaxRows),
             limbs_in(system.modulus) + coefficient_limbs_ + 1) {
  const mpz_class& p = system.modulus;
  const mpz_class over_phi = power_mod(2, -phi_bits, p);
  mpz_class power = over_phi;
  for (std::size_t i = 0; i < table_.rows(); ++i, power = power * system.gamma % p) {
    table_.set(i, power);
  }
  step_ = limbs_of(power_mod(system.gamma, table_.rows(), p), modulus_.size());
  const Polynomial bias(index(layout_.n), -power_of_two(bias_bit_));
  offset_ = limbs_of(evaluate(bias, system.gamma, p) * over_phi % p, table_.limbs());
}

// Horner's rule over the blocks, and within one over the limbs of the coefficients.
Limbs Exporter::operator()(const Word* a) const {
  const mp_size_t size = std::ssize(modulus_);
  const mp_size_t wide = std::max(2 * size, std::ssize(offset_)) + 1;
  const auto rows = static_cast<int>(table_.rows());
  Limbs scratch(static_cast<std::size_t>(
      std::max(mpn_sec_mul_itch(size, size), mpn_sec_div_r_itch(wide, size))));
  Limbs value;
  for (int block = (layout_.n - 1) / rows * rows; block >= 0; block -= rows) {
    Limbs factors(index(coefficient_limbs_ * rows));
    for (int i = 0; i < std::min(rows, layout_.n - block); ++i) {
      pack_biased(&factors[index(i)], rows, coefficient_limbs_, a + block + i, layout_, bias_bit_);
    }
    Limbs sum(table_.limbs() + index(coefficient_limbs_));
    for (int l = coefficient_limbs_; l-- > 0;)
      table_.add_to(&sum[index(l)], &factors[index(l * rows)]);
    sum.resize(table_.limbs());
    if (block == 0) mpn_add_n(sum.data(), sum.data(), offset_.data(), std::ssize(sum));
    if (!value.empty()) {
      Limbs product(static_cast<std::size_t>(wide));
      mpn_sec_mul(product.data(), value.data(), size, step_.data(), size, scratch.data());
      sum.resize(product.size());
      mpn_add_n(sum.data(), sum.data(), product.data(), wide);
    }
    mpn_sec_div_r(sum.data(), std::ssize(sum), modulus_.data(), size, scratch.data());
    sum.resize(modulus_.size());
    value = std::move(sum);
  }
  return value;
}

}  // namespace pmns::detail
