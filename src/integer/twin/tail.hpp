// The rows' own transforms, in which every lane has its own twiddles and nothing is shuffled.
// docs/internals/twin.md bounds their rounding errors: change both or neither.
#pragma once
#include "integer/twin/kernels.hpp"
#include "integer/twin/radices.hpp"

namespace pmns::detail::PMNS_TARGET {

PMNS_INLINE const Complex* layer_twiddles(const TwinRing& ring, const TwinPlan& plan, int blocks) {
  return reinterpret_cast<const Complex*>(ring.tail) + (blocks - plan.head);
}

/// The passes of radix 4 between the head and the leaves.
template <bool Inverse>
PMNS_NOINLINE void middle_passes(Complex* x, const TwinRing& ring, const TwinPlan& plan) {
  for (int pass = 0; pass < plan.middles; ++pass) {
    const int depth = 2 * (Inverse ? plan.middles - 1 - pass : pass);
    const std::ptrdiff_t step = plan.columns >> depth >> 2;
    const Complex* twiddles = layer_twiddles(ring, plan, plan.head << depth);
    for (Complex* block = x; block != x + plan.head * plan.columns; block += 4 * step) {
      const Complex w[3] = {twiddles[0], twiddles[1], twiddles[2]};
      twiddles += 3;
      for (Complex* at = block; at != block + step; ++at) {
        Complex z[4] = {at[0], at[step], at[2 * step], at[3 * step]};
        Inverse ? Butterfly<4>::inverse(z, w) : Butterfly<4>::forward(z, w);
        PMNS_UNROLL
        for (int k = 0; k < 4; ++k) at[k * step] = z[k];
      }
    }
  }
}

/// What a pass over the leaves does with the spectrum x, before it transforms that back.
enum class Pointwise { none, square, product, two_products };

/// x * first + second * third, as far as a Pointwise asks for them.
struct Spectra3 {
  const Complex* first;
  const Complex* second;
  const Complex* third;
};

template <int Leaf>
class Leaves {
 public:
  /// The last layer, in place. For any Pointwise but none, also that and the layer backwards.
  template <Pointwise Step>
  static PMNS_NOINLINE void pass(Complex* x, const Spectra3& with, const TwinRing& ring,
                                 const TwinPlan& plan) {
    const int leaves = plan.head << 2 * plan.middles;
    const Complex* twiddles = layer_twiddles(ring, plan, leaves);
    const auto [first, second, third] = with;
    PMNS_ROLLED
    for (std::ptrdiff_t at = 0; at < leaves * Leaf; at += kBatch * Leaf) {
      Complex z[static_cast<std::size_t>(kBatch * Leaf)];
      PMNS_UNROLL
      for (int i = 0; i < kBatch * Leaf; ++i) z[i] = held(x[at + i]);
      PMNS_UNROLL
      for (int i = 0; i < kBatch; ++i)
        Butterfly<Leaf>::forward(z + i * Leaf, twiddles + i * (Leaf - 1));
      if constexpr (Step != Pointwise::none) {
        PMNS_UNROLL
        for (int i = 0; i < kBatch * Leaf; ++i) {
          z[i] = z[i] * (Step == Pointwise::square ? z[i] : first[at + i]);
          if constexpr (Step == Pointwise::two_products) {
            add_product(z[i], second[at + i], third[at + i]);
          }
        }
        asm("" : "+r"(twiddles));  // Loading the twiddles again is cheaper than spills.
        PMNS_UNROLL
        for (int i = 0; i < kBatch; ++i)
          Butterfly<Leaf>::inverse(z + i * Leaf, twiddles + i * (Leaf - 1));
      }
      PMNS_UNROLL
      for (int i = 0; i < kBatch * Leaf; ++i) x[at + i] = z[i];
      twiddles += kBatch * (Leaf - 1);
    }
  }

 private:
  static constexpr int kBatch = 8 * Leaf <= kRegisters ? 2 : 1;  // Every plan has an even count.
};

}  // namespace pmns::detail::PMNS_TARGET
