// Copies for another core to read. Ordinary stores would first take each line back from that core,
// which costs about a microsecond for each element when the two share no cache.
#pragma once
#if defined(__x86_64__)
#include <emmintrin.h>
#else
#include <algorithm>
#endif

#include "simd/word.hpp"

namespace pmns::detail {

/// Both start on a cache line, and `words` is a multiple of kLine.
inline void stream_copy(Word* to, const Word* from, std::size_t words) {
#if defined(__x86_64__)
  for (std::size_t i = 0; i < words; i += 2) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                     _mm_load_si128(reinterpret_cast<const __m128i*>(from + i)));
  }
#else
  std::copy_n(from, words, to);
#endif
}

/// Must come between those copies and the store that announces them, whatever its memory order.
inline void finish_streams() {
#if defined(__x86_64__)
  _mm_sfence();
#endif
}

}  // namespace pmns::detail
