// Montgomery's multiplication on the 32-bit multipliers. Neighbouring digits are in neighbouring
// vectors, so that a step moves the lanes of only one.
#include <utility>

#include "integer/montgomery/kernels.hpp"
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

#if defined(__AVX2__)

namespace {

using Halves = std::uint32_t __attribute__((vector_size(sizeof(Bits))));

constexpr std::uint64_t kDigitMask = (std::uint64_t{1} << kMont29DigitBits) - 1;

PMNS_INLINE Bits lanes_down(Bits x) {
  return as<Bits>(shifted_back<kLanes - 1>(as<Words>(x), Words{}));
}
PMNS_INLINE Bits lanes_up(Bits x) { return as<Bits>(shifted_back<1>(Words{}, as<Words>(x))); }

PMNS_INLINE Bits times(Bits digit, const Word* number, int vector) {
  return mul_unsigned_halves(digit, load<Bits>(number + kLanes * vector));
}

// The sum of the rows so far, over 2^29 for each step but the latest.
//
// A step divides by 2^29: it drops the lowest digit, and adds that digit times 1 / 2^29 modulo n.
// So only one multiplication lies between one digit and the next.
template <int Vectors>
class Columns {
 public:
  // Adds the digit times vectors First up to Doubled of b, and twice it times the rest.
  template <int First = 0, int Doubled = Vectors>
  PMNS_INLINE void step(const void* digit, const Word*& b, const Word*& radix_inverse) {
    asm volatile("" : "+r"(b), "+r"(radix_inverse));  // The registers have no room for them.
    const Bits dropped = lowest_;
    Bits factor = as<Bits>(load<std::uint32_t>(digit) + Halves{});
    const Bits carry = sum_[0] >> kMont29DigitBits;
    const Bits top = lanes_down(sum_[0] & kDigitMask);
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      Bits column = j + 1 < Vectors ? sum_[j + 1] : top;
      if (j == 0) column += carry;
      Bits terms = times(dropped, radix_inverse, j);
      // The lowest two are needed soonest, so the term that waits comes last in them.
      Bits& early = j < 2 ? column : terms;
      if (j == Doubled) factor += factor;
      if (j >= First) early += times(factor, b, j);
      sum_[j] = column + terms;
      if (j == 0) lowest_ = first_lane(sum_[0] & kDigitMask);
    }
  }

  // The last division adds a multiple of n itself, which takes the result below 3n. A carry runs
  // along each lane, and then two digits into the next.
  PMNS_INLINE void finish(Word* r, const Mont29System& system) {
    const Bits q = mul_unsigned_halves(lowest_, system.negated_inverse + Bits{}) & kDigitMask;
    const Bits cleared = sum_[0] + times(q, system.modulus, 0);
    Bits carry = cleared >> kMont29DigitBits;
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      const Bits column = j + 1 < Vectors ? sum_[j + 1] + times(q, system.modulus, j + 1)
                                          : lanes_down(cleared & kDigitMask);
      carry += column;
      sum_[j] = carry & kDigitMask;
      carry >>= kMont29DigitBits;
    }
    sum_[0] += lanes_up(carry);
    sum_[1] += sum_[0] >> kMont29DigitBits;
    sum_[0] &= kDigitMask;
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) store(r + kLanes * j, sum_[j]);
  }

 private:
  Bits sum_[static_cast<std::size_t>(Vectors)] = {};
  Bits lowest_{};  // the lowest digit of the sum, in every lane
};

template <int Vectors>
void mul(Word* r, const Word* a, int digit_bytes, const Word* b, const Mont29System& system) {
  Columns<Vectors> columns;
  const Word* radix_inverse = system.radix_inverse;
  PMNS_ROLLED
  for (int lane = 0; lane < kLanes; ++lane) {
    const char* digit = reinterpret_cast<const char*>(a) + lane * digit_bytes;
    PMNS_ROLLED
    for (int i = 0; i < Vectors; ++i, digit += kLanes * digit_bytes)
      columns.step(digit, b, radix_inverse);
  }
  columns.finish(r, system);
}

// The digits of a block of vectors multiply that block, twice all above it, and nothing below. Each
// block has code of its own, and all of it must fit the cache of decoded instructions.
template <int First, int Vectors>
PMNS_INLINE void square_from(Columns<Vectors>& columns, const Word* digit, const Word*& a,
                             const Word*& radix_inverse) {
  constexpr int kBlock = Vectors <= 9 ? 1 : 2;
  constexpr int kEnd = First + kBlock < Vectors ? First + kBlock : Vectors;
  PMNS_ROLLED
  for (int i = First; i < kEnd; ++i)
    columns.template step<First, kEnd>(digit + kLanes * i, a, radix_inverse);
  if constexpr (kEnd < Vectors) square_from<kEnd>(columns, digit, a, radix_inverse);
}

template <int Vectors>
void sqr(Word* r, const Word* a, const Mont29System& system) {
  Columns<Vectors> columns;
  const Word* radix_inverse = system.radix_inverse;
  const Word* rows = a;
  PMNS_ROLLED
  for (int lane = 0; lane < kLanes; ++lane) square_from<0>(columns, a + lane, rows, radix_inverse);
  columns.finish(r, system);
}

// Every digit carries once, at the same time.
void subtract_multiple(Word* r, const Word* a, Word q, const Mont29System& system) {
  const Bits factor = as<Bits>(splat(q));
  Bits carry{};
  for (int i = 0, end = kLanes * system.vectors; i < end; i += kLanes) {
    const Bits x = load<Bits>(a + i) + load<Bits>(system.bias + i) -
                   mul_halves(factor, load<Bits>(system.modulus + i));
    const Bits kept = x & load<Bits>(system.kept_bits + i);
    store(r + i, kept + carry);
    carry = (x - kept) >> kMont29DigitBits;
  }
  store(r, load<Bits>(r) + lanes_up(carry));
}

template <int... Place>
constexpr Mont29Kernels kernels(std::integer_sequence<int, Place...>) {
  return {kLanes, subtract_multiple, {{mul<Place + 2>, sqr<Place + 2>}...}};
}

}  // namespace

const Mont29Kernels kMont29Kernels =
    kernels(std::make_integer_sequence<int, kMaxMont29Digits / kLanes - 1>());

#else

const Mont29Kernels kMont29Kernels = {};

#endif

}  // namespace pmns::detail::PMNS_TARGET
