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
// M does. Above that residue is the fastest, if the CPU has a fused multiply-add, and without
// AVX-512 it is so from n = 14. AVX-512 has kernels with which toeplitz beats both.
// Threads do not move a cut-off, as no word method on two cores is as fast as residue on one.
// docs/internals/tuning.md has the command that measures this.
Method automatic_method(int bits, const Features& features, bool quick_word_products) {
  constexpr int kLastUnrolled = 728;
  constexpr int kLastRed64 = 864;
  const int last_toeplitz = !features.ifma ? 1240 : quick_word_products ? 1056 : 0;
  const std::pair<int, int> toeplitz_bits[] = {
      // n = 6 to 8, where q is a * (b * M'). This is timed only where products of words are quick.
      {281, quick_word_products ? 440 : 0},
      // Just past n = 13, the last unrolled kernel, M is short enough for rounding alone.
      {kLastUnrolled + 1, 740},
      // Three vectors of coefficients
      {kLastRed64 + 1, last_toeplitz}};
  for (const auto& [first, last] : toeplitz_bits) {
    if (features.avx512 && bits >= first && bits <= last) return Method::toeplitz;
  }
  if (bits <= (features.avx2 && !features.avx512 ? kLastUnrolled : kLastRed64))
    return Method::red64;
  return features.avx2 || features.neon ? Method::residue : Method::spectral;
}

}  // namespace pmns::detail
