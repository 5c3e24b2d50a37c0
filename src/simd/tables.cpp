#include "simd/tables.hpp"

#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

// `held` hides that a lane is all or nothing, so that a load cannot be masked or skipped.
PMNS_INLINE Words mask_if_equal(Words indices, int entry) {
  return held(-as<Words>(as<Bits>((indices ^ entry) - 1) >> 63));
}

constexpr int kBlock = 8 * kLanes;

void insert(Word* table, int entries, int words, int index, const Word* entry) {
  for (int i = 0; i < words; i += kBlock) {
    const int size = i + kBlock <= words ? kBlock : words - i;
    __builtin_memcpy(table + i * entries + index * size, entry + i,
                     sizeof(Word) * static_cast<std::size_t>(size));
  }
}

// Every target compares halves of words in one instruction, so both halves hold the index. The
// first `Masks` vectors of a line have indices of their own.
template <int Size, int Masks>
PMNS_INLINE void select_block(Word* r, const Word* table, int entries, const Words* indices) {
  using Halves = std::int32_t __attribute__((vector_size(sizeof(Words))));
  Words chosen[static_cast<std::size_t>(Size / kLanes)] = {};
  Halves wanted[static_cast<std::size_t>(Masks)];
  PMNS_UNROLL
  for (int i = 0; i < Masks; ++i) wanted[i] = as<Halves>(indices[i] | indices[i] << 32);
  Halves entry{};
  for (const Word* end = table + entries * Size; table != end; table += Size, entry += 1) {
    PMNS_UNROLL
    for (int i = 0; i < Masks; ++i) {
      const Words mask = held(as<Words>(wanted[i] == entry));
      PMNS_UNROLL
      for (int j = i; j < Size / kLanes; j += Masks)
        chosen[j] |= load<Words>(table + j * kLanes) & mask;
    }
  }
  PMNS_UNROLL
  for (int j = 0; j < Size; j += kLanes) store(r + j, chosen[j / kLanes]);
}

template <int Masks, int Size = kBlock>
PMNS_INLINE void select_words(Word* r, const Word* table, int entries, int words,
                              const Words* indices) {
  for (; words >= Size; words -= Size, r += Size, table += Size * entries)
    select_block<Size, Masks>(r, table, entries, indices);
  if constexpr (Size > kLine) select_words<Masks, Size - kLine>(r, table, entries, words, indices);
}

void select(Word* r, const Word* table, int entries, int words, const Word* indices, int count) {
  const Words same = splat(indices[0]);
  if (count == 1) return select_words<1>(r, table, entries, words, &same);
  select_words<kLine / kLanes>(r, table, entries, words, reinterpret_cast<const Words*>(indices));
}

void trade(Word* x, Word* table, int words, Word put, Word take) {
  Words is_put[kBuckets];
  Words is_taken[kBuckets];
  for (int k = 0; k < kBuckets; ++k) {
    is_put[k] = mask_if_equal(splat(put), k);
    is_taken[k] = mask_if_equal(splat(take), k);
  }
  for (int line = 0; line < words; line += kLine, table += kBuckets * kLine) {
    for (int i = 0; i < kLine; i += kLanes) {
      const auto given = load<Words>(x + line + i);
      Words taken{};
      PMNS_UNROLL
      for (int k = 0; k < kBuckets; ++k) {
        auto entry = load<Words>(table + k * kLine + i);
        entry ^= (entry ^ given) & is_put[k];
        store(table + k * kLine + i, entry);
        taken |= entry & is_taken[k];
      }
      store(x + line + i, taken);
    }
  }
}

void copy_if(Word* r, const Word* a, int words, Word mask) {
  for (int i = 0; i < words; i += kLanes) {
    store(r + i, (load<Words>(r + i) & ~mask) | (load<Words>(a + i) & mask));
  }
}

void swap_if(Word* a, Word* b, int words, Word mask) {
  for (int i = 0; i < words; i += kLanes) {
    const auto x = load<Words>(a + i);
    const auto y = load<Words>(b + i);
    store(a + i, x ^ ((x ^ y) & mask));
    store(b + i, y ^ ((x ^ y) & mask));
  }
}

}  // namespace

const TableKernels kTableKernels = {insert, select, trade, copy_if, swap_if};

}  // namespace pmns::detail::PMNS_TARGET
