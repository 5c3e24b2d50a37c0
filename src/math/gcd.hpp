// Inverses and Jacobi symbols of integers.
#pragma once
#include "support/limbs.hpp"

namespace pmns::detail {

struct Inverse {
  Limbs value;  ///< below the modulus, and in as many limbs
  Mask exists;
};

/// 1 / x modulo n, for an x of at most n. In constant time, only the length of n in bits and
/// whether it is odd show, and modulo an odd n zero gives zero.
Inverse invert_modulo(LimbSpan x, LimbSpan n, Timing timing = Timing::constant);

/// For an odd n and an x of at most n. Only the length of n in bits shows.
int jacobi_symbol(LimbSpan x, LimbSpan n);

}  // namespace pmns::detail
