// Sets up the fields of lane_kernels.hpp, and converts their records. Not constant time.
#include <array>
#include <bit>

#include "curves/coding.hpp"
#include "curves/lane_kernels.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::detail::curves {
namespace {

int budget_of(CurveForm form) {
  return form == CurveForm::weierstrass ? kWeierstrassBudget : kEdwardsBudget;
}

// The least of the sizes whose radix reaches `least`, or 0.
int size_for(std::span<const int> sizes, int digit_bits, const mpz_class& least) {
  for (const int size : sizes) {
    if (power_of_two(size * digit_bits) >= least) return size;
  }
  return 0;
}

// A record is words of `word_bits` bits of x R mod p, from the lowest on.
class LaneCoding : public Coding {
 public:
  void encode(Word* record, std::span<const mp_limb_t> x) const final {
    std::array<mp_limb_t, 2 * std::size_t{kMaxRecordWords}> product{};
    std::array<mp_limb_t, kMaxRecordWords + 1> quotient{};
    std::array<mp_limb_t, kMaxRecordWords> remainder{};
    const auto count = static_cast<mp_size_t>(limbs());
    mpn_mul_n(product.data(), x.data(), radix_.data(), count);
    mpn_tdiv_qr(quotient.data(), remainder.data(), 0, product.data(), 2 * count,
                limbs_in_place(modulus()).data(), count);
    for (int i = 0; i < record_words(); ++i) {
      record[i] = static_cast<Word>(bits_at(remainder, index(i * word_bits_), index(word_bits_)));
    }
    finish(record);
  }

  void decode(std::span<mp_limb_t> x, const Word* record) const final {
    mpz_class sum;
    for (int i = record_words(); i-- > 0;) {
      sum <<= index(word_bits_);
      sum += value_of(record[i]);
    }
    std::ranges::copy(limbs_of(modulo(sum * inverse_radix_, modulus()), limbs()), x.begin());
  }

 protected:
  LaneCoding(const mpz_class& p, const Kernels& kernels, const void* constants, int size, int words,
             int word_bits, std::string_view lanes)
      : Coding(p, kernels,
               {.modulus = constants, .size = size, .constants = nullptr, .shape = Shape::general},
               words, formatted("Montgomery, {} lanes of {}", kernels.lanes, lanes)),
        word_bits_(word_bits),
        radix_(limbs_of(modulo(power_of_two(words * word_bits), p), limbs())),
        inverse_radix_(power_mod((p + 1) / 2, words * word_bits, p)) {}

 private:
  // From words that are not negative to the kernels' own, and back to a word's value.
  virtual void finish(Word* /*record*/) const {}
  [[nodiscard]] virtual Word value_of(Word word) const { return word; }

  int word_bits_;
  Limbs radix_;
  mpz_class inverse_radix_;
};

class IfmaCoding final : public LaneCoding {
 public:
  IfmaCoding(const mpz_class& p, const Kernels& kernels, int size)
      : LaneCoding(p, kernels, &constants_, size, size, kIfmaBits, "IFMA") {
    const auto cut = [&](std::uint64_t* digits, const mpz_class& x) {
      for (int i = 0; i < size; ++i) {
        digits[i] = bits_at(limbs_in_place(x), index(i * kIfmaBits), kIfmaBits);
      }
    };
    constants_.inverse = -static_cast<std::uint64_t>(inverse_of_odd(low_words(p)));
    cut(constants_.digits, p);
    for (int i = 0; i <= kMaxSubtracted; ++i) cut(constants_.multiples[i], 2 * i * p);
  }

 private:
  IfmaModulus constants_{};
};

class DoubleCoding final : public LaneCoding {
 public:
  DoubleCoding(const mpz_class& p, const mpz_class& multiple, const Kernels& kernels, int size)
      : LaneCoding(p, kernels, &constants_, size, size / 2, kPairBits, "doubles") {
    mpz_class rest = multiple + 1;
    for (int i = 0; i < size; ++i) constants_.digits[i] = take_digit(rest, kDoubleBits).get_d();
  }

 private:
  static constexpr int kPairBits = 2 * kDoubleBits;

  void finish(Word* record) const override {
    Word carry = 0;
    for (int i = 0; i < record_words(); ++i) {
      const Word pair = record[i] + carry;
      carry = (pair + (Word{1} << (kPairBits - 1))) >> kPairBits;
      record[i] = std::bit_cast<Word>(static_cast<double>(pair - (carry << kPairBits)));
    }
  }
  [[nodiscard]] Word value_of(Word word) const override {
    return static_cast<Word>(std::bit_cast<double>(word));
  }

  DoubleModulus constants_{};
};

}  // namespace

SharedCoding ifma_coding(const mpz_class& modulus, CurveForm form, const Features& features) {
  // A sum of the largest magnitude must be below R too.
  static_assert(2 * kMaxMagnitude < 4 * kEdwardsBudget);
  const int size = size_for(kIfmaSizes, kIfmaBits, 4 * budget_of(form) * modulus);
  if (size == 0) return nullptr;
  return std::make_shared<IfmaCoding>(modulus, PMNS_IFMA_KERNELS_FOR(features, kCurveIfmaKernels),
                                      size);
}

SharedCoding double_coding(const mpz_class& modulus, CurveForm form, const Features& features) {
  mpz_class factor = -from_words(static_cast<Int128>(inverse_of_odd(low_words(modulus))));
  const mpz_class multiple = take_digit(factor, kDoubleBits) * modulus;
  const int size = size_for(kDoubleSizes, kDoubleBits, (2 * budget_of(form) + 1) * abs(multiple));
  if (size == 0) return nullptr;
  return std::make_shared<DoubleCoding>(modulus, multiple,
                                        PMNS_KERNELS_FOR(features, kCurveDoubleKernels), size);
}

}  // namespace pmns::detail::curves
