#include "curves/coding.hpp"

#include <array>

#include "support/integers.hpp"
#include "support/remainder.hpp"

namespace pmns::detail::curves {

Coding::Coding(mpz_class modulus, const Kernels& kernels, const Context& context, int record_words,
               std::string name)
    : modulus_(std::move(modulus)),
      kernels_(kernels),
      context_(context),
      record_words_(record_words),
      name_(std::move(name)) {}

void Coding::encode_integer(Word* record, const mpz_class& x) const {
  std::array<mp_limb_t, kMaxRecordWords> padded{};
  std::ranges::copy(limbs_in_place(x), padded.begin());
  encode(record, std::span(padded).first(limbs()));
}

mpz_class Coding::decode_integer(const Word* record) const {
  mpz_class x;
  const auto count = static_cast<mp_size_t>(limbs());
  decode({mpz_limbs_write(x.get_mpz_t(), count), limbs()}, record);
  mpz_limbs_finish(x.get_mpz_t(), count);
  return x;
}

// Fermat's a^(p - 2), by sliding windows. The exponent is public.
void Coding::invert(Word* r, const Word* a) const {
  constexpr int kWindow = 5;
  using Element = std::array<Word, kMaxRecordWords>;
  std::array<Element, 1 << (kWindow - 1)> odd_powers{};
  Element power{};
  std::copy_n(a, record_words_, odd_powers[0].begin());
  sqr(power.data(), a);
  for (std::size_t i = 1; i < odd_powers.size(); ++i) {
    mul(odd_powers[i].data(), odd_powers[i - 1].data(), power.data());
  }
  const mpz_class exponent = modulus_ - 2;
  const auto bits = [&](int first, int count) {
    return bits_at(limbs_in_place(exponent), index(first), index(count));
  };
  const int length = bit_length(exponent);
  for (int top = length; top > 0;) {
    int width = bits(top - 1, 1) == 0 ? 1 : std::min(kWindow, top);
    while (width > 1 && bits(top - width, 1) == 0) --width;
    const mp_limb_t window = bits(top - width, width);
    if (top == length) {
      power = odd_powers[window / 2];
    } else {
      for (int i = 0; i < width; ++i) sqr(power.data(), power.data());
      if (window != 0) mul(power.data(), power.data(), odd_powers[window / 2].data());
    }
    top -= width;
  }
  std::copy_n(power.begin(), record_words_, r);
}

Limbs reduced(std::span<const mp_limb_t> x, const mpz_class& modulus) {
  return remainder(Limbs(x.begin(), x.end()), limbs_in_place(modulus));
}

}  // namespace pmns::detail::curves
