#include "gen/automatic.hpp"

namespace pmns::detail {

// Up to n = 13 both one-word methods run one unrolled kernel, whose time grows with n, and a basis
// allows a smaller n or a larger delta than M does.
// Then toeplitz wins while its coefficients fit in four vectors: n = 32 with AVX-512, and 16 with
// AVX2. Threads do not move the cut-off, as no word method on two cores is as fast as spectral on
// one. docs/benchmark.md has the command that measures this.
Method automatic_method(int bits, Isa isa) {
  if (bits > (isa == Isa::avx512 ? 1664 : 832)) return Method::spectral;
  return bits > 720 ? Method::toeplitz : Method::red64;
}

}  // namespace pmns::detail
