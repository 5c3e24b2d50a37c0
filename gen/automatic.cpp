#include "gen/automatic.hpp"

#include <utility>

namespace pmns::detail {

bool has_quick_word_products() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

// Up to n = 16, red64 is as fast as toeplitz, and a basis allows a smaller n or a larger delta than
// M does. Above that spectral is the faster. AVX-512 has kernels with which toeplitz beats both.
// Threads do not move a cut-off, as no word method on two cores is as fast as spectral on one.
// docs/benchmark.md has the command that measures this.
Method automatic_method(int bits, Isa isa, bool quick_word_products) {
  constexpr int kLastRed64 = 864;
  const std::pair<int, int> toeplitz_bits[] = {
      // n = 6 to 8, where q is a * (b * M'). This is timed only where products of words are quick.
      {281, quick_word_products ? 440 : 0},
      // Just past n = 13, the last unrolled kernel, M is short enough for rounding alone.
      {729, 740},
      // Up to four vectors of coefficients, or three where products of words are slow
      {kLastRed64 + 1, quick_word_products ? 1664 : 1240}};
  for (const auto& [first, last] : toeplitz_bits) {
    if (isa == Isa::avx512 && bits >= first && bits <= last) return Method::toeplitz;
  }
  return bits <= kLastRed64 ? Method::red64 : Method::spectral;
}

}  // namespace pmns::detail
