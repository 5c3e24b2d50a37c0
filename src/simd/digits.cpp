#include "simd/digits.hpp"

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

// Returns the balanced low digit of x, and leaves the rest in x.
PMNS_INLINE Words take_low(Words& x, int bits) {
  const Word radix = Word{1} << bits;
  const Words biased = x + radix / 2;
  x = biased >> bits;
  return (biased & (radix - 1)) - radix / 2;
}

template <bool Subtract>
void add_digits(Word* r, const Word* a, const Word* b, Layout layout) {
  const Word half = layout.planes > 1 ? Word{1} << (layout.digit_bits - 1) : 0;
  for (int i = 0; i < layout.stride; i += kLanes) {
    const auto sum = [&](int at) PMNS_LAMBDA {
      const auto x = load<Words>(a + at);
      const auto y = load<Words>(b + at);
      return Subtract ? x - y : x + y;
    };
    Words carry{};
    int at = i;
    for (int k = 1; k < layout.planes; ++k, at += layout.stride) {
      const Words biased = sum(at) + half + carry;
      store(r + at, (biased & (2 * half - 1)) - half);
      carry = biased >> layout.digit_bits;
    }
    store(r + at, sum(at) + carry);
  }
}

void add(Word* r, const Word* a, const Word* b, bool subtract, const Layout& layout) {
  (subtract ? add_digits<true> : add_digits<false>)(r, a, b, layout);
}

template <class Lanes, bool Subtract>
void add_lanes(Word* r, const Word* a, const Word* b, int count, int /*shift*/) {
  for (std::ptrdiff_t line = 0; line < count; line += kLine) {
    PMNS_UNROLL
    for (int i = 0; i < kLine; i += kLanes) {
      const auto x = load<Lanes>(a + line + i);
      const auto y = load<Lanes>(b + line + i);
      store(r + line + i, Subtract ? x - y : x + y);
    }
  }
}

constexpr LooseKernels for_any_operands(LooseKernels::Kernel plus, LooseKernels::Kernel minus) {
  return {{{{plus, plus}, {plus, plus}}, {{minus, minus}, {minus, minus}}}};
}

void subtract_multiple(Word* r, const Word* a, const Word* b, double q, int count) {
  for (int i = 0; i < count; i += kLanes) {
    store(r + i, mul_sub(splat(q), load<Reals>(b + i), load<Reals>(a + i)));
  }
}

void cut_digits(Word* low, Word* high, const Word* a, int bits, const Layout& layout) {
  const int planes = layout.planes;
  const int stride = layout.stride;
  const int digit_bits = layout.digit_bits;
  const int cut_plane = bits / digit_bits;
  const int below = bits % digit_bits;
  const int above = digit_bits - below;
  for (int i = 0; i < stride; i += kLanes) {
    Words carry{};
    // Balanced digit k of a. The digits must be asked for in order.
    const auto digit = [&](int k) PMNS_LAMBDA {
      if (k < planes) {
        carry += load<Words>(a + k * stride + i);
        store(low + k * stride + i, Words{});
      }
      return take_low(carry, digit_bits);
    };
    for (int k = 0; k < cut_plane; ++k) store(low + k * stride + i, digit(k));
    Words rest = digit(cut_plane);
    store(low + cut_plane * stride + i, take_low(rest, below));
    for (int k = 0; k + 1 < planes; ++k) {
      rest += digit(cut_plane + 1 + k) << above;
      store(high + k * stride + i, take_low(rest, digit_bits));
    }
    store(high + (planes - 1) * stride + i, rest + (carry << above));
  }
}

PMNS_INLINE Words estimates(const Word* a, bool wide, int stride, int shift) {
  return wide ? load<Words>(a + stride) : load<Words>(a) >> shift;
}

template <bool Subtract, bool WideA, bool WideB>
void add_wide(Word* r, const Word* a, const Word* b, int stride, int shift) {
  for (std::ptrdiff_t i = 0; i < stride; i += kLanes) {
    const auto x = load<Bits>(a + i);
    const auto y = load<Bits>(b + i);
    const Words u = estimates(a + i, WideA, stride, shift);
    const Words v = estimates(b + i, WideB, stride, shift);
    store(r + i, Subtract ? x - y : x + y);
    store(r + stride + i, Subtract ? u - v : u + v);
  }
}

void cut_wide(Word* low, Word* high, const Word* a, bool wide, int bits, int stride, int shift) {
  for (int i = 0; i < stride; i += kLanes) {
    const auto wrapped = load<Bits>(a + i);
    Words rest = estimates(a + i, wide, stride, shift);
    rest += as<Words>(wrapped - (as<Bits>(rest) << shift)) >> shift;  // now exact, rounded down
    take_low(rest, bits - shift);
    store(high + i, rest);
    store(low + i, wrapped - (as<Bits>(rest) << bits));
  }
}

// Halves of limbs times thirds of factors have 54 bits, so they add up with no carries.
void add_rows(std::uint64_t* sum, const Word* table, const std::uint64_t* factors, int rows,
              int limbs) {
  __extension__ using Wide = unsigned __int128;
  constexpr int kThird = 22;
  Word thirds[kMaxRows][3];
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < 3; ++k) {
      thirds[i][k] = static_cast<Word>(factors[i] >> (k * kThird) & ((1U << kThird) - 1));
    }
  }
  Wide carry = 0;
  for (int j = 0; j < limbs; j += kLanes) {
    Bits low[3] = {};
    Bits high[3] = {};
    for (int i = 0; i < rows; ++i) {
      const auto entry = load<Bits>(table + j / kLine * kLine * rows + i * kLine + j % kLine);
      PMNS_UNROLL
      for (int k = 0; k < 3; ++k) {
        const auto factor = broadcast<Bits>(&thirds[i][k]);
        low[k] += mul_unsigned_halves(entry, factor);
        high[k] += mul_unsigned_halves(entry >> 32, factor);
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      carry += Wide{sum[j + lane]} + low[0][lane] + (Wide{low[1][lane]} << kThird) +
               (Wide{low[2][lane]} << 2 * kThird) + (Wide{high[0][lane]} << 32) +
               (Wide{high[1][lane]} << (32 + kThird));
      sum[j + lane] = static_cast<std::uint64_t>(carry);
      carry = (carry >> 64) + (Wide{high[2][lane]} << (2 * kThird - 32));
    }
  }
}

}  // namespace

const DigitKernels kDigitKernels = {
    .add = add,
    .add_words = for_any_operands(add_lanes<Words, false>, add_lanes<Words, true>),
    .add_reals = for_any_operands(add_lanes<Reals, false>, add_lanes<Reals, true>),
    .subtract_multiple = subtract_multiple,
    .cut_digits = cut_digits,
    .add_wide = {{{{add_wide<false, false, false>, add_wide<false, false, true>},
                   {add_wide<false, true, false>, add_wide<false, true, true>}},
                  {{add_wide<true, false, false>, add_wide<true, false, true>},
                   {add_wide<true, true, false>, add_wide<true, true, true>}}}},
    .cut_wide = cut_wide,
    .add_rows = add_rows};

}  // namespace pmns::detail::PMNS_TARGET
