// One-word coefficients, phi = 2^64.
//
// The low word of a product wraps. The high word is never computed in full: doubles estimate it to
// within 2^15, and its remainder modulo 2^16 - 1, which doubles give exactly, settles the rest.
#pragma once
#include "red64/kernels.hpp"
#include "simd/view.hpp"

namespace pmns::detail::PMNS_TARGET {

struct Wrapping {
  using Lanes = Bits;
  using Scalar = std::uint64_t;
  static constexpr int kChannels = 1;
  static constexpr int kIn = 1;
  static constexpr int kOut = 1;
  static constexpr int kEntryBytes = sizeof(Bits);
  using Value = Stack<1, Bits>;

  static PMNS_INLINE void accumulate(Value& sum, const Value& x, const Value& t) {
    sum.plane[0] += x.plane[0] * t.plane[0];
  }
  static PMNS_INLINE Value read_entry(const char* from, int /*channel*/) {
    return {{held(load<Bits>(from))}};
  }
  static void write_entry(char* to, const Words* planes) { store(to, planes[0]); }
};

// Channel 0 is the estimate and channel 1 the remainder. A remainder fits in a float, which keeps a
// dense matrix small.
struct EstimateAndRemainder {
  using Lanes = Reals;
  using Scalar = double;
  static constexpr int kChannels = 2;
  static constexpr int kIn = 1;
  static constexpr int kOut = 1;
  static constexpr int kEntryBytes = sizeof(Reals) + sizeof(HalfReals);
  using Value = Stack<1, Reals>;

  static PMNS_INLINE void accumulate(Value& sum, const Value& x, const Value& t) {
    sum.plane[0] = mul_add(x.plane[0], t.plane[0], sum.plane[0]);
  }
  static PMNS_INLINE Value read_entry(const char* from, int channel) {
    return {{channel == 0 ? load<Reals>(from) : widen(load<HalfReals>(from + sizeof(Reals)))}};
  }
  static void write_entry(char* to, const Words* planes) {
    store(to, planes[0]);
    store(to + sizeof(Reals), __builtin_convertvector(as<Reals>(planes[1]), HalfReals));
  }
};

struct OneWord {
  using Limbs = Stack<1>;
  using Low = Wrapping;
  using Product = EstimateAndRemainder;
  using High = EstimateAndRemainder;
  static constexpr int kPlanes = 3;
  static constexpr int kHighPlane = 1;

  // Congruent to x as an unsigned word, less one if x is negative, which is x since 2^64 = 1.
  // Within [-1, kMaxRemainder].
  static PMNS_INLINE Words whole_remainder(Words x) {
    const Bits bits = as<Bits>(x);
    const Bits halves = (bits >> 32) + (bits & 0xffffffff);
    return as<Words>((halves >> 16) + (halves & 0xffff) - (bits >> 63));
  }
  static PMNS_INLINE Reals remainder(Words x) { return small_to_reals(whole_remainder(x)); }

  static PMNS_INLINE Stack<kPlanes> lift(Limbs x) {
    return {{x.plane[0], as<Words>(to_reals(x.plane[0])), as<Words>(remainder(x.plane[0]))}};
  }

  static PMNS_INLINE Limbs scale(Limbs x, Word lambda) {
    return {{as<Words>(as<Bits>(x.plane[0]) * as<Bits>(splat(lambda)))}};
  }

  static PMNS_INLINE Limbs wrap(View low) { return Limbs::read(low, 0); }

  // (c + q * G) / 2^64, which has the remainder of c + q * G.
  static PMNS_INLINE Limbs divide(View /*c_low*/, View c, View qg) {
    const auto sum = [&](int channel) PMNS_LAMBDA {
      return load<Reals>(c.at(channel, 0)) + load<Reals>(qg.at(channel, 0));
    };
    return divide(sum(0), sum(1));
  }

  static PMNS_INLINE Limbs divide(Reals roughly, Reals its_remainder) {
    const Words estimate = to_words(roughly * 0x1p-64);
    const Reals gap = its_remainder - remainder(estimate);
    const Reals turns = mul_add(gap, splat(1 / kRemainderModulus), splat(kRounder)) - kRounder;
    const Reals correction = mul_sub(turns, splat(kRemainderModulus), gap) + kRounder;
    return {{as<Words>(as<Bits>(estimate) + as<Bits>(correction) - kRounderBits)}};
  }
};

}  // namespace pmns::detail::PMNS_TARGET
