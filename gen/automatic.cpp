#include "gen/automatic.hpp"

namespace pmns::detail {

Method automatic_method(int bits, Isa isa) {
  if (bits > (isa == Isa::avx512 ? 1664 : 800)) return Method::spectral;
  return Method::toeplitz;
}

}  // namespace pmns::detail
