#include "core/conversion.hpp"

#include <algorithm>

#include "core/polynomial.hpp"

namespace pmns::detail {
namespace {

constexpr std::size_t kMaxImportRows = 48;
constexpr std::size_t kMaxExportRows = 64;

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

// x * 2^exponent
Buffer shifted(const Arithmetic& arithmetic, Buffer x, const Buffer& two, int exponent) {
  for (Buffer power = two; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) arithmetic.mul(x.data(), x.data(), power.data(), Threads::one);
    arithmetic.mul(power.data(), power.data(), nullptr, Threads::one);
  }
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
      sum_bits_(std::min(64, round_up(bit_length(system.modulus), 8)) +
                bit_length(2 * system.rho * rows_)),
      slot_limbs_(round_up(sum_bits_, 64) / 64),
      piece_bits_(bit_length(system.rho) - 1) {
  const Layout& layout = arithmetic.layout();
  Buffer two = arithmetic.buffer();
  arithmetic.add(two.data(), arithmetic.one().data(), arithmetic.one().data(), false, 2,
                 Threads::one);

  // Subtracting the bias, reducing, and adding it again keeps the value.
  const Buffer bias = to_digits(Polynomial(index(layout.n), system.rho - 1), layout);
  table_.reserve(rows_ * index(layout.n * slot_limbs_));
  for (int k = 0; index(k) < rows_; ++k) {
    Buffer row = shifted(arithmetic, arithmetic.one(), two, 64 * k);
    arithmetic.digit_kernels().add(row.data(), row.data(), bias.data(), true, layout);
    arithmetic.reduce(row.data(), row.data(), Threads::one);
    for (const mpz_class& x : from_digits(row.data(), layout)) {
      append(table_, x + system.rho - 1, index(slot_limbs_));
    }
  }
  for (int block = 0; block < bit_length(system.modulus); block += 64 * static_cast<int>(rows_)) {
    for (int bit = 0; bit < sum_bits_; bit += piece_bits_) {
      weights_.push_back(shifted(arithmetic, arithmetic.one(), two, block + bit));
    }
  }
}

// A block's sum has wide coefficients. They are cut into pieces below rho, which are elements.
void Importer::operator()(Word* r, const Limbs& x, Threads threads) const {
  const Layout& layout = arithmetic_.layout();
  const std::size_t row_limbs = index(layout.n * slot_limbs_);
  Limbs sum(row_limbs + 1);
  Buffer piece = arithmetic_.buffer();
  auto weight = weights_.begin();
  int magnitude = 0;
  for (std::size_t block = 0; block < x.size(); block += rows_) {
    std::ranges::fill(sum, 0);
    for (std::size_t k = 0; k < rows_ && block + k < x.size(); ++k) {
      mpn_addmul_1(sum.data(), &table_[k * row_limbs], size_of(sum) - 1, x[block + k]);
    }
    for (int bit = 0; bit < sum_bits_; bit += piece_bits_) {
      unpack_bits(piece.data(), layout, sum.data(), slot_limbs_, bit,
                  std::min(piece_bits_, sum_bits_ - bit));
      arithmetic_.add(piece.data(), piece.data(), arithmetic_.zero().data(), false, 1, threads);
      arithmetic_.mul(magnitude == 0 ? r : piece.data(), piece.data(), (weight++)->data(), threads);
      magnitude =
          magnitude == 0 ? 1 : arithmetic_.add(r, r, piece.data(), false, magnitude + 1, threads);
    }
  }
  if (magnitude > 1) arithmetic_.reduce(r, r, threads);
}

Exporter::Exporter(const Layout& layout, const System& system, int phi_bits)
    : layout_(layout),
      modulus_(limbs_of(system.modulus, mpz_size(system.modulus.get_mpz_t()))),
      rows_(static_cast<int>(rows_per_block(index(layout.n), kMaxExportRows))),
      bias_bit_(bit_length(2 * operand_bound(system.rho, system.delta))),
      coefficient_limbs_(bias_bit_ / 64 + 1),
      row_limbs_(modulus_.size() + index(coefficient_limbs_) + 1) {
  const mpz_class& p = system.modulus;
  const mpz_class over_phi = power_mod(2, -phi_bits, p);
  table_.reserve(index(rows_) * row_limbs_);
  mpz_class power = over_phi;
  for (int i = 0; i < rows_; ++i, power = power * system.gamma % p)
    append(table_, power, row_limbs_);
  step_ = limbs_of(power_mod(system.gamma, rows_, p), modulus_.size());
  const Polynomial bias(index(layout.n), -power_of_two(bias_bit_));
  offset_ = limbs_of(evaluate(bias, system.gamma, p) * over_phi % p, row_limbs_);
}

// Horner's rule over the blocks.
Limbs Exporter::operator()(const Word* a) const {
  const mp_size_t size = size_of(modulus_);
  const auto row_size = static_cast<mp_size_t>(row_limbs_);
  const mp_size_t wide = std::max(2 * size + 1, row_size + 1);
  Limbs scratch(static_cast<std::size_t>(
      std::max(mpn_sec_mul_itch(size, size), mpn_sec_div_r_itch(wide, size))));
  Limbs coefficient(index(coefficient_limbs_));
  Limbs value;
  for (int block = (layout_.n - 1) / rows_ * rows_; block >= 0; block -= rows_) {
    Limbs sum = block == 0 ? offset_ : Limbs(row_limbs_);
    for (int i = 0; i < rows_ && block + i < layout_.n; ++i) {
      pack_biased(coefficient.data(), coefficient_limbs_, a, layout_, block + i, bias_bit_);
      for (int l = 0; l < coefficient_limbs_; ++l) {
        mpn_addmul_1(sum.data() + l, &table_[index(i) * row_limbs_], row_size - l,
                     coefficient[index(l)]);
      }
    }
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
