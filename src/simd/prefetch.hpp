#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// Asks for a cache line ahead of its use. For writing, it is also taken from every other core.
template <bool ForWriting>
void prefetch_line(const Word* line) {
#if defined(__x86_64__)
  // Compilers emit this only under -mprfchw, though CPUs that lack it ignore it.
  if constexpr (ForWriting) {
    asm volatile("prefetchw %0" : : "m"(*line));
    return;
  }
#endif
  __builtin_prefetch(line, ForWriting ? 1 : 0);
}

}  // namespace pmns::detail
