#include "pmns/planes.hpp"

#include <algorithm>

namespace pmns::detail {

Buffer to_digits(const Polynomial& coefficients, const Layout& layout) {
  Buffer digits(words_of(layout));
  Word* next = digits.data();
  for (mpz_class x : coefficients) {
    Word* at = next++;
    for (int k = 1; k < layout.planes; ++k, at += layout.stride) {
      *at = take_digit(x, layout.digit_bits).get_si();
    }
    *at = x.get_si();
  }
  return digits;
}

Polynomial from_digits(const Word* digits, const Layout& layout) {
  Polynomial coefficients(index(layout.n));
  for (mpz_class& x : coefficients) {
    for (std::ptrdiff_t k = layout.planes; k-- > 0;) {
      x = (x << index(layout.digit_bits)) + digits[k * layout.stride];
    }
    ++digits;
  }
  return coefficients;
}

bool is_balanced(const Word* digits, const Layout& layout) {
  for (int k = 0; k < layout.planes; ++k, digits += layout.stride) {
    const auto fits = [&](Word digit) {
      const Word half = Word{1} << (layout.digit_bits - 1);
      return digit >= -half && digit < half;
    };
    if (k + 1 < layout.planes && !std::all_of(digits, digits + layout.n, fits)) return false;
    if (std::any_of(digits + layout.n, digits + layout.stride, std::identity())) return false;
  }
  return true;
}

double largest_coefficient(const Word* digits, const Layout& layout) {
  const double radix = std::ldexp(1, layout.digit_bits);
  double largest = 0;
  for (int i = 0; i < layout.n; ++i) {
    double x = 0;
    for (std::ptrdiff_t k = layout.planes; k-- > 0;) {
      x = x * radix + static_cast<double>(digits[k * layout.stride + i]);
    }
    largest = std::max(largest, std::abs(x));
  }
  return largest * (1 - 0x1p-48);  // At most 12 planes each round once.
}

void unpack_bits(Word* digits, const Layout& layout, const mp_limb_t* slots, int slot_bits,
                 int first, int bits) {
  const std::ptrdiff_t n = layout.n;
  const std::ptrdiff_t stride = layout.stride;
  const int digit_bits = layout.digit_bits;
  for (int k = 0; k < layout.planes; ++k) {
    const int start = k * digit_bits;
    const int count = std::clamp(bits - start, 0, k + 1 < layout.planes ? digit_bits : 63);
    Word* plane = digits + k * stride;
    if (count == 0) {
      std::fill_n(plane, n, 0);
      continue;
    }
    const mp_limb_t mask = (mp_limb_t{1} << count) - 1;
    std::size_t bit = index(first + start);
    for (std::ptrdiff_t i = 0; i < n; ++i, bit += index(slot_bits)) {
      const mp_limb_t* limb = slots + bit / 64;
      plane[i] = static_cast<Word>((limb[0] >> bit % 64 | limb[1] << 1 << (63 - bit % 64)) & mask);
    }
  }
}

void pack_biased(mp_limb_t* limbs, int spacing, int count, const Word* digits, const Layout& layout,
                 int bias_bit) {
  Int128 sum = 0;
  for (int limb = 0, k = 0, bit = 0; limb < count; ++limb, bit -= 64, sum >>= 64) {
    for (; bit < 64 && k < layout.planes; ++k, bit += layout.digit_bits)
      sum += Int128{digits[k * layout.stride]} << (bit & 63);
    if (bias_bit >> 6 == limb) sum += std::uint64_t{1} << (bias_bit & 63);
    limbs[limb * spacing] = static_cast<mp_limb_t>(sum);
  }
}

}  // namespace pmns::detail
