// Limbs to and from the digits of a TwinPlan, in constant time.
#pragma once
#include "support/limbs.hpp"
#include "twin/kernels.hpp"

namespace pmns::detail {

/// X. A digit is held over it.
inline double digit_radix(const TwinSystem& system) {
  return static_cast<double>(Word{1} << system.digit_bits);
}

/// Balanced digits that are x modulo R, for an x below R. Below R / 4 they are x itself.
void to_twin_digits(Word* digits, std::span<const mp_limb_t> x, const TwinSystem& system);

/// The word that holds a digit, of which 0 is the lowest.
int twin_place(const TwinPlan& plan, int digit);

/// The low `count` limbs of the value, in two's complement.
Limbs from_twin_digits(const Word* digits, std::size_t count, const TwinSystem& system);

}  // namespace pmns::detail
