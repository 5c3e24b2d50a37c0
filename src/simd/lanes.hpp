// The lane types of the target being compiled, and the only intrinsics in the library's kernels.
//
// A kernel source is compiled once per target, and all of it lives in the namespace PMNS_TARGET.
// It may not call an inline function from outside that namespace, the standard library's included:
// the linker keeps one copy of each, and might keep the AVX-512 one.
#pragma once
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>  // which is read in a tenth of the time
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "simd/word.hpp"

#define PMNS_INLINE inline __attribute__((always_inline))
#define PMNS_LAMBDA __attribute__((always_inline))
#define PMNS_NOINLINE __attribute__((noinline))
#define PMNS_ROLLED _Pragma("GCC unroll 1")
#if defined(PMNS_EMULATED) && !defined(PMNS_QUICK_EMULATION)
#define PMNS_UNROLL PMNS_ROLLED  // Only tests run these kernels.
#else
#define PMNS_UNROLL _Pragma("GCC unroll 32")
#endif

/// The vector of the listed lanes, where those of y are numbered after those of x.
#if __has_builtin(__builtin_shufflevector)
#define PMNS_SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else  // GCC 11
#define PMNS_SHUFFLE(x, y, ...) __builtin_shuffle(x, y, Words{__VA_ARGS__})
#endif

namespace pmns::detail::PMNS_TARGET {

#if defined(__AVX512F__)
inline constexpr int kLanes = 8;
inline constexpr int kRegisters = 32;
#elif defined(__AVX2__)
inline constexpr int kLanes = 4;
inline constexpr int kRegisters = 16;
#elif defined(__aarch64__)  // Every AArch64 has NEON, so its portable target uses that.
inline constexpr int kLanes = 2;
inline constexpr int kRegisters = 32;
#else
inline constexpr int kLanes = 2;
inline constexpr int kRegisters = 16;
#endif

/// Whether `mul_add` rounds once.
#if defined(__AVX2__) || defined(__aarch64__)
inline constexpr bool kFusedMultiplyAdd = true;
#else
inline constexpr bool kFusedMultiplyAdd = false;
#endif

using Reals = double __attribute__((vector_size(8 * kLanes)));
using Words = std::int64_t __attribute__((vector_size(8 * kLanes)));
using Bits = std::uint64_t __attribute__((vector_size(8 * kLanes)));  // arithmetic wraps
using HalfReals = float __attribute__((vector_size(4 * kLanes)));
using HalfWords = std::int32_t __attribute__((vector_size(4 * kLanes)));

/// Adding this to a double below 2^51 rounds it to an integer, and leaves that in the low bits.
inline constexpr double kRounder = 0x1.8p52;
inline constexpr std::int64_t kRounderBits = 0x4338000000000000;

template <class To, class From>
PMNS_INLINE To as(From x) {
  return __builtin_bit_cast(To, x);
}

template <class Lanes>
PMNS_INLINE Lanes load(const void* from) {
  Lanes x;
  __builtin_memcpy(&x, from, sizeof x);
  return x;
}

template <class Lanes>
PMNS_INLINE void store(void* to, Lanes x) {
  __builtin_memcpy(to, &x, sizeof x);
}

PMNS_INLINE Reals splat(double x) { return x - Reals{}; }
PMNS_INLINE Words splat(Word x) { return x + Words{}; }

template <class Lanes>
PMNS_INLINE Lanes broadcast(const Word* from) {
  return as<Lanes>(splat(load<Word>(from)));
}

/// The first lane of x, in every lane. GCC's own choice of shuffle takes twice as long on Zen 3.
PMNS_INLINE Bits first_lane(Bits x) {
#if defined(__AVX2__)
  asm("vpbroadcastq %x1, %0" : "=v"(x) : "v"(x));
  return x;
#else
  return x[0] + Bits{};
#endif
}

/// Keeps x in a register, where the compiler would load it again for each use.
template <class Lanes>
PMNS_INLINE Lanes held(Lanes x) {
#if defined(__AVX2__)
  asm("" : "+v"(x));
#elif defined(__aarch64__)
  asm("" : "+w"(x));
#endif
  return x;
}

/// a * b + c. One rounding where the target has FMA and two elsewhere: every bound allows both.
PMNS_INLINE Reals mul_add(Reals a, Reals b, Reals c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_pd(a, b, c);
#elif defined(__AVX2__)
  return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  return vfmaq_f64(c, a, b);
#else
  return a * b + c;
#endif
}

/// c - a * b, rounded as mul_add is.
PMNS_INLINE Reals mul_sub(Reals a, Reals b, Reals c) {
#if defined(__AVX512F__)
  return _mm512_fnmadd_pd(a, b, c);
#elif defined(__AVX2__)
  return _mm256_fnmadd_pd(a, b, c);
#elif defined(__aarch64__)
  return vfmsq_f64(c, a, b);
#else
  return c - a * b;
#endif
}

/// The products of the lanes' low 32 bits, read as signed.
PMNS_INLINE Bits mul_halves(Bits a, Bits b) {
#if defined(__AVX512F__)
  return as<Bits>(_mm512_maskz_mul_epi32(0xff, as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<Bits>(_mm256_mul_epi32(as<__m256i>(a), as<__m256i>(b)));
#elif defined(__aarch64__)
  return as<Bits>(vmull_s32(vmovn_s64(as<int64x2_t>(a)), vmovn_s64(as<int64x2_t>(b))));
#else
  const auto low = [](std::uint64_t x) { return Word{static_cast<std::int32_t>(x)}; };
  return as<Bits>(Words{low(a[0]) * low(b[0]), low(a[1]) * low(b[1])});
#endif
}

/// The same, read as unsigned.
PMNS_INLINE Bits mul_unsigned_halves(Bits a, Bits b) {
#if defined(__AVX512F__)
  return as<Bits>(_mm512_maskz_mul_epu32(0xff, as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<Bits>(_mm256_mul_epu32(as<__m256i>(a), as<__m256i>(b)));
#elif defined(__SSE2__)
  return as<Bits>(_mm_mul_epu32(as<__m128i>(a), as<__m128i>(b)));
#elif defined(__aarch64__)
  return as<Bits>(vmull_u32(vmovn_u64(as<uint64x2_t>(a)), vmovn_u64(as<uint64x2_t>(b))));
#else
  return (a & 0xffffffff) * (b & 0xffffffff);
#endif
}

PMNS_INLINE HalfReals narrowed(Reals x) { return __builtin_convertvector(x, HalfReals); }

PMNS_INLINE Reals widen(HalfReals x) {
#if defined(__AVX512F__)
  return _mm512_maskz_cvtps_pd(0xff, x);
#elif defined(__AVX2__)
  return _mm256_cvtps_pd(x);
#else
  return __builtin_convertvector(x, Reals);
#endif
}

PMNS_INLINE Words widen(HalfWords x) {
#if defined(__AVX512F__)
  return as<Words>(_mm512_maskz_cvtepi32_epi64(0xff, as<__m256i>(x)));
#elif defined(__AVX2__)
  return as<Words>(_mm256_cvtepi32_epi64(as<__m128i>(x)));
#else
  return __builtin_convertvector(x, Words);
#endif
}

/// Rounds once.
PMNS_INLINE Reals to_reals(Words x) { return __builtin_convertvector(x, Reals); }

/// Rounds towards zero. Needs |x| < 2^63.
PMNS_INLINE Words to_words(Reals x) { return __builtin_convertvector(x, Words); }

/// Exact. Needs |x| < 2^51.
PMNS_INLINE Reals small_to_reals(Words x) {
#if defined(__AVX512F__)
  return to_reals(x);
#else
  return as<Reals>(x + kRounderBits) - kRounder;
#endif
}

/// Whether `fraction` is one instruction.
inline constexpr bool kHasFraction = kLanes == 8;

/// x less the nearest integer, or the even one of two. Exact. Needs |x| < 2^51.
PMNS_INLINE Reals fraction(Reals x) {
#if defined(__AVX512F__)
  return _mm512_maskz_reduce_pd(0xff, x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
  return x - (x + kRounder - kRounder);
#endif
}

#if defined(__AVX512F__)
#define PMNS_EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#elif defined(__AVX2__)
#define PMNS_EACH_LANE(f) f(0), f(1), f(2), f(3)
#else
#define PMNS_EACH_LANE(f) f(0), f(1)
#endif

/// Swaps the lanes of x whose index has the bit Distance with the lanes of y whose index lacks it.
template <int Distance, class Lanes>
PMNS_INLINE void swap_lanes(Lanes& x, Lanes& y) {
#define PMNS_LOWER(i) (((i)&Distance) != 0 ? (i)-Distance + kLanes : (i))
#define PMNS_UPPER(i) (PMNS_LOWER(i) + Distance)
  const Lanes low = PMNS_SHUFFLE(x, y, PMNS_EACH_LANE(PMNS_LOWER));
  y = PMNS_SHUFFLE(x, y, PMNS_EACH_LANE(PMNS_UPPER));
  x = low;
}

/// Deals the pairs of lanes of x and then of y, to x and y in turn.
PMNS_INLINE void deal_pairs(Reals& x, Reals& y) {
#define PMNS_EVEN(i) ((i) / 2 * 4 + (i) % 2)
#define PMNS_ODD(i) (PMNS_EVEN(i) + 2)
  const Reals even = PMNS_SHUFFLE(x, y, PMNS_EACH_LANE(PMNS_EVEN));
  y = PMNS_SHUFFLE(x, y, PMNS_EACH_LANE(PMNS_ODD));
  x = even;
}

/// The vector that starts Shift lanes before `high`, which follows `low`.
template <int Shift>
PMNS_INLINE Words shifted_back(Words low, Words high) {
#if defined(__AVX512F__)
  if constexpr (Shift == 0) return high;
  return as<Words>(_mm512_maskz_alignr_epi64(0xff, as<__m512i>(high), as<__m512i>(low),
                                             (kLanes - Shift) % kLanes));
#else
#define PMNS_SHIFTED(i) ((i) + kLanes - Shift)
  return PMNS_SHUFFLE(low, high, PMNS_EACH_LANE(PMNS_SHIFTED));
#endif
}

/// The same for a shift that is known only at run time.
PMNS_INLINE Words shifted_back(Words low, Words high, int shift) {
#if defined(__AVX512F__)
  const Words lanes = Words{8, 9, 10, 11, 12, 13, 14, 15} - shift;
  return as<Words>(
      _mm512_permutex2var_epi64(as<__m512i>(low), as<__m512i>(lanes), as<__m512i>(high)));
#else
  const Words both[2] = {low, high};
  return load<Words>(reinterpret_cast<const Word*>(both) + kLanes - shift);
#endif
}

}  // namespace pmns::detail::PMNS_TARGET
