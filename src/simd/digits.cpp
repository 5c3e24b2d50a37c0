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

constexpr int kBlock = 8 * kLanes;

void insert(Word* table, int entries, int words, int index, const Word* entry) {
  for (int i = 0; i < words;) {
    const int size = i + kBlock <= words ? kBlock : kLine;
    __builtin_memcpy(table + i * entries + index * size, entry + i,
                     sizeof(Word) * static_cast<std::size_t>(size));
    i += size;
  }
}

template <int Size>
PMNS_INLINE void select_block(Word* r, const Word* table, int entries, Word index) {
  Words chosen[static_cast<std::size_t>(Size / kLanes)] = {};
  for (int entry = 0; entry < entries; ++entry, table += Size) {
    Word mask = ((index ^ entry) - 1) >> 63;
    asm("" : "+r"(mask));  // hides that the mask is all or nothing, so that it cannot be a branch
    PMNS_UNROLL
    for (int j = 0; j < Size; j += kLanes) chosen[j / kLanes] |= load<Words>(table + j) & mask;
  }
  PMNS_UNROLL
  for (int j = 0; j < Size; j += kLanes) store(r + j, chosen[j / kLanes]);
}

void select(Word* r, const Word* table, int entries, int words, Word index) {
  int i = 0;
  for (; i + kBlock <= words; i += kBlock)
    select_block<kBlock>(r + i, table + i * entries, entries, index);
  for (; i < words; i += kLine) select_block<kLine>(r + i, table + i * entries, entries, index);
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

const DigitKernels kDigitKernels = {add, insert, select, add_rows};

}  // namespace pmns::detail::PMNS_TARGET
