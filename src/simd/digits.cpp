#include "simd/digits.hpp"

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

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

template <int Width>
PMNS_INLINE void select_block(Word* r, const Word* table, int entries, int words, Word index) {
  Words chosen[static_cast<std::size_t>(Width)] = {};
  for (int entry = 0; entry < entries; ++entry, table += words) {
    Word mask = ((index ^ entry) - 1) >> 63;
    asm("" : "+r"(mask));  // hides that the mask is all or nothing, so that it cannot be a branch
    PMNS_UNROLL
    for (int j = 0; j < Width; ++j) chosen[j] |= load<Words>(table + j * kLanes) & mask;
  }
  PMNS_UNROLL
  for (int j = 0; j < Width; ++j) store(r + j * kLanes, chosen[j]);
}

void select(Word* r, const Word* table, int entries, int words, Word index) {
  constexpr int kWidth = 8;
  int i = 0;
  for (; i + kWidth * kLanes <= words; i += kWidth * kLanes) {
    select_block<kWidth>(r + i, table + i, entries, words, index);
  }
  for (; i < words; i += kLine)
    select_block<kLine / kLanes>(r + i, table + i, entries, words, index);
}

}  // namespace

const DigitKernels kDigitKernels = {add, select};

}  // namespace pmns::detail::PMNS_TARGET
