// Makes the table of kernels of a field. Kernel sources include this.
#pragma once
#include "curves/edwards.hpp"
#include "curves/weierstrass.hpp"

namespace pmns::detail::curves {

/// What the fields of one lane share. Their elements have `Size` words, or the context's if it is
/// 0.
template <int Size>
struct OneLane {
  using Unit = Word;
  static constexpr int kWidth = 1;

  static int size(const Context& c) { return Size != 0 ? Size : c.size; }

  static void copy_where(const Context& c, Word* r, const Word* a, LaneMask lanes) {
    Word mask = -static_cast<Word>(lanes & 1);
    asm("" : "+r"(mask));  // or the compiler may branch on it
    for (int i = 0; i < size(c); ++i) r[i] ^= (r[i] ^ a[i]) & mask;
  }

  static void broadcast(const Context& c, Word* to, const Word* record, int elements) {
    __builtin_memcpy(to, record, sizeof(Word) * static_cast<std::size_t>(elements * size(c)));
  }
  static void gather(const Context& c, Word* to, const Word* const* records, int elements) {
    broadcast(c, to, records[0], elements);
  }
  static void scatter(const Context& c, Word* const* records, const Word* from, int elements) {
    broadcast(c, records[0], from, elements);
  }
};

template <CurveField F>
void mul_words(const Context& c, Word* r, const Word* a, const Word* b) {
  using Unit = typename F::Unit;
  F::template mul<2, 2>(c, reinterpret_cast<Unit*>(r), reinterpret_cast<const Unit*>(a),
                        reinterpret_cast<const Unit*>(b));
}

template <CurveField F>
constexpr Kernels kernels_of() {
  return {.lanes = F::kWidth,
          .gather = F::gather,
          .scatter = F::scatter,
          .broadcast = F::broadcast,
          .mul = mul_words<F>,
          .weierstrass = Weierstrass<F>::kFormulas,
          .edwards = Edwards<F>::kFormulas};
}

}  // namespace pmns::detail::curves
