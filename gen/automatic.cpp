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

// Up to n = 13 both one-word methods run one unrolled kernel, whose time grows with n, and a basis
// allows a smaller n or a larger delta than M does.
// Then toeplitz wins while its coefficients fit in four vectors: n = 32 with AVX-512, and 16 with
// AVX2. Where AVX-512's products of words are slow it wins only with three, which is n = 24.
// Threads do not move the cut-off, as no word method on two cores is as fast as spectral on one.
// docs/benchmark.md has the command that measures this.
Method automatic_method(int bits, Isa isa, bool quick_word_products) {
  const int last_toeplitz = isa != Isa::avx512 ? 832 : quick_word_products ? 1664 : 1240;
  if (bits > last_toeplitz) return Method::spectral;
  return bits > 720 ? Method::toeplitz : Method::red64;
}

}  // namespace pmns::detail
