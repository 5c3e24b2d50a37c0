#include "bench/contestants/ifma_kernel.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#include <array>
#include <utility>

// Only the functions that carry this may use the instructions, so the file needs no flags.
#define PMNS_IFMA gnu::target("avx512f,avx512ifma,bmi2")

namespace pmns::bench::ifma {
namespace {

__extension__ using Wide = unsigned __int128;
using Word = std::uint64_t;
using Lanes = Word __attribute__((vector_size(64), may_alias));

// Eight consecutive lanes of `low` then `high`, from lane kFirst on.
template <int kFirst>
[[PMNS_IFMA, gnu::always_inline]] inline Lanes window(Lanes low, Lanes high) {
  return Lanes(_mm512_maskz_alignr_epi64(0xff, __m512i(high), __m512i(low), kFirst));
}

// sum plus the low or the high 52 bits of x * y.
template <bool kHigh>
[[PMNS_IFMA, gnu::always_inline]] inline Lanes add_half(Lanes sum, Lanes x, Lanes y) {
  const auto s = __m512i(sum), u = __m512i(x), v = __m512i(y);
  return Lanes(kHigh ? _mm512_madd52hi_epu64(s, u, v) : _mm512_madd52lo_epu64(s, u, v));
}

// Stores the sum as 52-bit digits. A second pass needs a digit within 2^11 of overflowing.
template <std::size_t kVectors>
[[PMNS_IFMA, gnu::always_inline]] inline void store_digits(Word* r, Lanes (&sum)[kVectors]) {
  Lanes seen;
  do {
    Lanes carry{};
    seen = Lanes{};
#pragma GCC unroll 40
    for (std::size_t j = 0; j < kVectors; ++j) {
      const Lanes next_carry = sum[j] >> kDigitBits;
      sum[j] = (sum[j] & kDigitMask) + window<7>(carry, next_carry);
      seen |= reinterpret_cast<Lanes*>(r)[j] = sum[j];
      carry = next_carry;
    }
  } while (_mm512_test_epi64_mask(__m512i(seen), __m512i(Lanes{} + ~kDigitMask)) != 0);
}

// A lane gains under 2^54 a round, so 2^10 rounds fit in its 64 bits.
//
// Waiting for the vectors to yield the next quotient digit would stall the small sizes. So `lowest`
// follows digit 0 in scalar registers, from the value that digit 1 had a round earlier.
template <std::size_t kVectors>
[[PMNS_IFMA]] void multiply(Word* r, const Word* a, const Word* b, const Modulus& modulus) {
  const Word* p = modulus.p;
  const Word a0 = a[0], a1 = a[1], p0 = p[0], p1 = p[1];
  Lanes sum[kVectors] = {};
  if constexpr (kVectors > 24) {
    // Some sums will spill, and Clang aligns their slots only if the frame has an aligned object.
    Lanes aligned;
    asm volatile("" : "=m"(aligned));
  }
  const auto* a_lanes = reinterpret_cast<const Lanes*>(a);
  const auto* p_lanes = reinterpret_cast<const Lanes*>(p);
  Word lowest = 0;
  for (std::size_t i = 0; i < modulus.digits; ++i) {
    const Wide column = static_cast<Wide>(a0) * b[i] + lowest;
    const Word q = (static_cast<Word>(column) * modulus.negated_inverse) & kDigitMask;
    const auto carry = static_cast<Word>((column + static_cast<Wide>(p0) * q) >> kDigitBits);
    lowest = carry + ((a1 * b[i]) & kDigitMask) + ((p1 * q) & kDigitMask) + sum[0][1];

    const Lanes digit = Lanes{} + b[i], quotient = Lanes{} + q;
    Lanes a_here = a_lanes[0], p_here = p_lanes[0];
    Lanes here = add_half<false>(add_half<false>(sum[0], a_here, digit), p_here, quotient);
#pragma GCC unroll 40
    for (std::size_t j = 0; j < kVectors; ++j) {
      Lanes a_next{}, p_next{}, next{};
      if (j + 1 < kVectors) {
        a_next = a_lanes[j + 1];
        p_next = p_lanes[j + 1];
        next = add_half<false>(add_half<false>(sum[j + 1], a_next, digit), p_next, quotient);
      }
      sum[j] =
          add_half<true>(add_half<true>(window<1>(here, next), a_here, digit), p_here, quotient);
      // Pins the order and the loads. Hoisted, they would push the sums out of the registers.
      if constexpr (kVectors > 8) asm volatile("" : "+v"(sum[j]), "+r"(a_lanes), "+r"(p_lanes));
      a_here = a_next;
      p_here = p_next;
      here = next;
    }
  }
  sum[0][0] = lowest;
  store_digits(r, sum);
}

template <std::size_t... kIndex>
constexpr auto kernels(std::index_sequence<kIndex...>) {
  return std::array<Kernel, sizeof...(kIndex)>{multiply<kIndex + 1>...};
}

}  // namespace

Kernel kernel_for(std::size_t digits) {
  static constexpr auto kKernels =
      kernels(std::make_index_sequence<vectors_for(digits_for(kMaxModulusBits))>());
  const bool supported = __builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("bmi2");
  return supported ? kKernels.at(vectors_for(digits) - 1) : nullptr;
}

}  // namespace pmns::bench::ifma

#else

pmns::bench::ifma::Kernel pmns::bench::ifma::kernel_for(std::size_t /*digits*/) { return nullptr; }

#endif
