#include "gen/automatic.hpp"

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
// M does. The exception is just past n = 13, the last unrolled kernel, where M is short enough for
// AVX-512's rounding alone.
// Then, with AVX-512, toeplitz wins while its coefficients fit in four vectors, which is n = 32.
// Where products of words are slow it wins only with three.
// Threads do not move the cut-off, as no word method on two cores is as fast as spectral on one.
// docs/benchmark.md has the command that measures this.
Method automatic_method(int bits, Isa isa, bool quick_word_products) {
  const bool wide = isa == Isa::avx512;
  if (bits <= 864) return wide && bits > 728 && bits <= 740 ? Method::toeplitz : Method::red64;
  return wide && bits <= (quick_word_products ? 1664 : 1240) ? Method::toeplitz : Method::spectral;
}

}  // namespace pmns::detail
