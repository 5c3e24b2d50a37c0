// Integers of 128 bits.
#pragma once

namespace pmns::detail {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// 1 / x mod 2^128
constexpr Uint128 inverse_of_odd(Uint128 x) {
  Uint128 inverse = x;  // right to 3 bits, and Newton's step doubles that
  for (int bits = 3; bits < 128; bits *= 2) inverse *= 2 - x * inverse;
  return inverse;
}

}  // namespace pmns::detail
