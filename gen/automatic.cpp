#include "gen/automatic.hpp"

namespace pmns::detail {

// toeplitz wins while its coefficients fit in four vectors: n = 32 with AVX-512, and 16 with AVX2.
// Threads do not move the cut-off, as no word method on two cores is as fast as spectral on one.
// docs/benchmark.md has the command that measures this.
Method automatic_method(int bits, Isa isa) {
  if (bits > (isa == Isa::avx512 ? 1664 : 832)) return Method::spectral;
  return Method::toeplitz;
}

}  // namespace pmns::detail
