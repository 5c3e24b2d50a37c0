#include "lanes/lanes.hpp"

#include <bit>
#include <cassert>

#include "simd/buffer.hpp"
#include "simd/rounding.hpp"
#include "support/digits.hpp"
#include "support/division.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

constexpr int kIfmaDigitBits = 52;
constexpr int kWidestDoubleDigit = 24;
constexpr std::size_t kMaxLaneWindow = 6;

// The bits that R needs: four times the modulus, which on doubles is scaled by up to a digit.
int radix_bits(int bits, bool doubles, int digit_bits) {
  return bits + 2 + (doubles ? digit_bits : 0);
}

// One number for each lane, and the work between those and integers.
class LaneNumbers {
 public:
  LaneNumbers(const LaneKernels& kernels, const LaneShape& shape)
      : shape_(shape), lanes_(index(kernels.lanes)) {}

  [[nodiscard]] std::size_t words() const { return index(shape_.digits()) * lanes_; }

  void write(Word* number, std::size_t lane, std::span<const mp_limb_t> x) const {
    BalancedDigits balanced(x, shape_.digit_bits);
    for (std::size_t i = 0; i < index(shape_.digits()); ++i) {
      number[i * lanes_ + lane] =
          shape_.doubles ? std::bit_cast<Word>(static_cast<double>(balanced.next()))
                         : static_cast<Word>(bits_at(x, i * kIfmaDigitBits, kIfmaDigitBits));
    }
  }

  // x * R mod n
  void write_residue(Word* number, std::size_t lane, const Limbs& x, const mpz_class& n) const {
    const std::size_t shift = index(shape_.digits() * shape_.digit_bits);
    Limbs wide(shift / 64 + x.size() + 1);
    if (!x.empty()) {
      wide.back() =
          mpn_mul_1(&wide[shift / 64], x.data(), std::ssize(x), mp_limb_t{1} << shift % 64);
    }
    write(number, lane, Divisor(limbs_in_place(n))(wide));
  }

  // The lane's value modulo n. It is within 2^32 n, so that much makes it positive.
  [[nodiscard]] Limbs read(const Word* number, std::size_t lane, const mpz_class& modulus) const {
    const auto n = limbs_in_place(modulus);
    DigitJoiner joiner(n.size() + 1, shape_.digit_bits);
    for (std::size_t i = 0; i < index(shape_.digits()); ++i) {
      const Word digit = number[i * lanes_ + lane];
      joiner.push(shape_.doubles ? static_cast<Word>(std::bit_cast<double>(digit)) : digit);
    }
    Limbs x = std::move(joiner).finish();
    x.back() += mpn_addmul_1(x.data(), n.data(), std::ssize(n), mp_limb_t{1} << 32);
    return Divisor(n)(x);
  }

  void write_modulus(Word* number, Word* negated_inverses, std::size_t lane,
                     const mpz_class& modulus) const {
    const auto n = limbs_in_place(modulus);
    const mp_limb_t factor =
        -static_cast<mp_limb_t>(inverse_of_odd(n[0])) & ((mp_limb_t{1} << shape_.digit_bits) - 1);
    negated_inverses[lane] = static_cast<Word>(factor);
    Limbs scaled(n.size() + 1);
    scaled[0] = shape_.doubles ? 1 : 0;
    scaled.back() =
        mpn_addmul_1(scaled.data(), n.data(), std::ssize(n), shape_.doubles ? factor : 1);
    write(number, lane, scaled);
  }

 private:
  const LaneShape& shape_;
  std::size_t lanes_;
};

// A product takes about 3 digits^2 vector operations, and reading an entry of the table `digits`.
std::size_t cheapest_window(std::size_t bits, std::size_t digits) {
  const auto cost = [&](std::size_t width) {
    const std::size_t entries = std::size_t{1} << width;
    return entries * 3 * digits + bits * (3 * digits + entries) / width;
  };
  std::size_t width = 1;
  while (width < kMaxLaneWindow && cost(width + 1) < cost(width)) ++width;
  return width;
}

}  // namespace

const LaneKernels& lane_kernels(const Features& features) {
  return features.ifma ? PMNS_IFMA_KERNELS_FOR(features, kIfmaLaneKernels)
                       : PMNS_KERNELS_FOR(features, kDoubleLaneKernels);
}

// The fewest digits, in the wider blocks if both give as few.
LaneShape::LaneShape(const LaneKernels& kernels, int bits) : doubles(kernels.doubles) {
  assert(bits <= kMaxLaneBits);
  for (digit_bits = doubles ? kWidestDoubleDigit : kIfmaDigitBits;; --digit_bits) {
    const int least = round_up(radix_bits(bits, doubles, digit_bits), digit_bits) / digit_bits;
    tile = std::ranges::min_element(kernels.tiles, {},
                                    [&](const LaneTile& t) { return round_up(least, t.block); });
    blocks = round_up(least, tile->block) / tile->block;
    if (is_exact(bits)) return;
  }
}

bool LaneShape::is_exact(int bits) const {
  // A column has two terms for each digit on doubles and four on IFMA, and the carry is one more.
  const bool fits = doubles ? 2 * digits() + 1 <= Word{1} << (53 - 2 * (digit_bits - 1))
                            : 4 * digits() + 2 <= 1 << (64 - kIfmaDigitBits);
  return fits && digits() * digit_bits >= radix_bits(bits, doubles, digit_bits);
}

// Fixed windows, as in field/windows.cpp. A lane with no power computes with zeros.
std::vector<Limbs> lane_powers(const LaneKernels& kernels, std::span<const LanePower> powers) {
  assert(std::ssize(powers) <= kernels.lanes);
  const DefaultRounding rounding;
  int modulus_bits = 0;
  std::size_t exponent_bits = 1;
  for (const LanePower& power : powers) {
    modulus_bits = std::max(modulus_bits, bit_length(*power.modulus));
    exponent_bits = std::max(exponent_bits, 64 * power.exponent.size());
  }
  const LaneShape shape(kernels, modulus_bits);
  const LaneTile& tile = *shape.tile;
  const LaneNumbers numbers(kernels, shape);
  const std::size_t words = numbers.words();

  Buffer modulus(words);
  Buffer negated_inverse(kLine);
  Buffer scratch(2 * words);
  Buffer base(words);
  Buffer x(words);
  Buffer unit(words);
  for (std::size_t lane = 0; lane < powers.size(); ++lane) {
    const mpz_class& n = *powers[lane].modulus;
    numbers.write_modulus(modulus.data(), negated_inverse.data(), lane, n);
    numbers.write_residue(base.data(), lane, powers[lane].base, n);
    numbers.write_residue(x.data(), lane, {1}, n);
    numbers.write(unit.data(), lane, limbs_of_power_of_two(0));
  }
  const LaneSystem system{shape.blocks, shape.digit_bits, modulus.data(), negated_inverse.data(),
                          scratch.data()};

  const std::size_t width = cheapest_window(exponent_bits, index(shape.digits()));
  const std::size_t entries = std::size_t{1} << width;
  const std::size_t block_words = words / index(shape.blocks);
  Buffer table(entries * words);
  for (std::size_t entry = 0; entry < entries; ++entry) {
    if (entry > 0) tile.mul(x.data(), x.data(), base.data(), system);
    for (std::size_t at = 0; at < words; at += block_words) {
      std::copy_n(x.data() + at, block_words, table.data() + at * entries + entry * block_words);
    }
  }

  Buffer indices(kLine);
  const auto select = [&](Buffer& entry, std::size_t window) {
    for (std::size_t lane = 0; lane < powers.size(); ++lane) {
      indices.data()[lane] =
          static_cast<Word>(bits_at(powers[lane].exponent, window * width, width));
    }
    tile.select(entry.data(), table.data(), static_cast<int>(entries), indices.data(),
                shape.blocks);
  };
  std::size_t window = (exponent_bits - 1) / width;
  select(x, window);
  while (window-- > 0) {
    checkpoint();
    for (std::size_t i = 0; i < width; ++i) tile.sqr(x.data(), x.data(), system);
    select(base, window);
    tile.mul(x.data(), x.data(), base.data(), system);
  }
  tile.mul(x.data(), x.data(), unit.data(), system);

  std::vector<Limbs> results;
  results.reserve(powers.size());
  for (std::size_t lane = 0; lane < powers.size(); ++lane) {
    results.push_back(numbers.read(x.data(), lane, *powers[lane].modulus));
  }
  return results;
}

}  // namespace pmns::detail
