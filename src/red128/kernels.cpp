// Two-word coefficients, phi = 2^128.
//
// Vector units multiply 32 by 32 bits, so a coefficient is five balanced limbs of 26 bits, and a
// product is nine sums of limb products, its diagonals, with no carry between them.
#include "red128/kernels.hpp"

#include "toeplitz/multiply.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

template <int First, int Last>
struct Diagonals {
  using Lanes = Bits;
  using Scalar = std::uint64_t;
  static constexpr int kChannels = 1;
  static constexpr int kIn = kLimbCount;
  static constexpr int kOut = Last - First + 1;
  static constexpr int kEntryBytes = kIn * sizeof(HalfWords);
  using Value = Stack<kIn, Bits>;

  static PMNS_INLINE void accumulate(Stack<kOut, Bits>& sum, const Value& x, const Value& t) {
    PMNS_UNROLL
    for (int j = 0; j < kIn; ++j) {
      PMNS_UNROLL
      for (int i = 0; i < kIn; ++i) {
        if (i + j >= First && i + j <= Last) {
          sum.plane[i + j - First] += mul_halves(x.plane[i], t.plane[j]);
        }
      }
    }
  }
  static PMNS_INLINE Value read_entry(const char* from, int /*channel*/) {
    Value entry;
    PMNS_UNROLL
    for (Bits& limb : entry.plane) {
      limb = as<Bits>(widen(load<HalfWords>(from)));
      from += sizeof(HalfWords);
    }
    return entry;
  }
  static void write_entry(char* to, const Words* planes) {
    for (int k = 0; k < kIn; ++k, to += sizeof(HalfWords)) {
      store(to, __builtin_convertvector(planes[k], HalfWords));
    }
  }
};

struct TwoWords {
  using Limbs = Stack<kLimbCount>;
  using Low = Diagonals<0, 4>;
  using Product = Diagonals<5, 8>;
  using High = Diagonals<3, 8>;
  static constexpr int kPlanes = kLimbCount;
  static constexpr int kHighPlane = 0;
  static constexpr int kTopBits = 128 - 4 * kLimbBits;

  static PMNS_INLINE Words plus(Words x, Words y) { return as<Words>(as<Bits>(x) + as<Bits>(y)); }

  // Leaves the balanced low bits in x and returns the rest.
  static PMNS_INLINE Words take_carry(Words& x, int bits) {
    const Word half = Word{1} << (bits - 1);
    const Words biased = plus(x, splat(half));
    x = (biased & (2 * half - 1)) - half;
    return biased >> bits;
  }

  static PMNS_INLINE Limbs balanced(Limbs x) {
    PMNS_UNROLL
    for (int k = 1; k < kLimbCount; ++k) {
      x.plane[k] = plus(x.plane[k], take_carry(x.plane[k - 1], kLimbBits));
    }
    return x;
  }

  static PMNS_INLINE Limbs lift(Limbs x) { return x; }

  static PMNS_INLINE Limbs scale(Limbs x, Word lambda) {
    PMNS_UNROLL
    for (Words& limb : x.plane)
      limb = as<Words>(mul_halves(as<Bits>(limb), as<Bits>(splat(lambda))));
    return balanced(x);
  }

  static PMNS_INLINE Limbs wrap(View low) {
    Limbs x = balanced(Limbs::read(low, 0));
    take_carry(x.plane[kLimbCount - 1], kTopBits);
    return x;
  }

  // (c + q * G) / 2^128. The division is exact and diagonals 0 to 2 add less than 2^116, so
  // rounding makes up for them.
  static PMNS_INLINE Limbs divide(View c_low, View c_high, View qg) {
    const auto diagonal = [&](int k) PMNS_LAMBDA {
      return plus(load<Words>(k < 5 ? c_low.at(k, 0) : c_high.at(k - 5, 0)),
                  load<Words>(qg.at(k - 3, 0)));
    };
    Words part = plus(diagonal(4), diagonal(3) >> kLimbBits);
    Limbs x;
    x.plane[0] = take_carry(part, kTopBits);
    PMNS_UNROLL
    for (int k = 1; k < kLimbCount; ++k) {
      part = diagonal(4 + k);
      x.plane[k] = take_carry(part, kTopBits);
      x.plane[k - 1] += part * (1 << (kLimbBits - kTopBits));
    }
    return balanced(x);
  }
};

}  // namespace

const WordKernels kTwoWordKernels =
    WordMultiplier<TwoWords>::kernels({}, [](int, bool) -> decltype(Job::run) { return nullptr; });

}  // namespace pmns::detail::PMNS_TARGET
