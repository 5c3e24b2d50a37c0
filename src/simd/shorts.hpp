// Products of 16-bit integers, four in each lane.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

inline constexpr int kShortsPerLane = 4;

using Shorts = std::int16_t __attribute__((vector_size(8 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(8 * kLanes)));
using QuarterWords = std::int16_t __attribute__((vector_size(2 * kLanes)));

/// Entry i is a[2i] * b[2i] + a[2i + 1] * b[2i + 1], which must fit.
PMNS_INLINE Ints mul_pairs(Shorts a, Shorts b) {
#if defined(__AVX512F__)
  return as<Ints>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<Ints>(_mm256_madd_epi16(as<__m256i>(a), as<__m256i>(b)));
#elif defined(__SSE2__)
  return as<Ints>(_mm_madd_epi16(as<__m128i>(a), as<__m128i>(b)));
#elif defined(__aarch64__)
  const auto x = as<int16x8_t>(a);
  const auto y = as<int16x8_t>(b);
  return as<Ints>(vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
  const auto pair = [&](int i) { return a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1]; };
  return Ints{pair(0), pair(1), pair(2), pair(3)};
#endif
}

/// The sum of the two entries in each lane.
PMNS_INLINE Words add_pairs(Ints x) {
  return (as<Words>(x) >> 32) + (as<Words>(as<Bits>(x) << 32) >> 32);
}

}  // namespace pmns::detail::PMNS_TARGET
