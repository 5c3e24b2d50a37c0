// Coefficients to and from the digit planes of a Layout.
#pragma once
#include <gmp.h>

#include "simd/buffer.hpp"
#include "simd/digits.hpp"
#include "support/integers.hpp"

namespace pmns::detail {

inline std::size_t words_of(const Layout& layout) { return index(layout.planes * layout.stride); }

Buffer to_digits(const Polynomial& coefficients, const Layout& layout);
Polynomial from_digits(const Word* digits, const Layout& layout);

/// For assertions: whether the digits and the padding are as Layout says, and the largest magnitude
/// of a coefficient, rounded down.
bool is_balanced(const Word* digits, const Layout& layout);
double largest_coefficient(const Word* digits, const Layout& layout);

/// Coefficient i becomes `bits` bits of slot i, from bit `first` on. A slot is `slot_bits` bits,
/// and one more limb follows the last. The digits still have to be balanced. Constant time.
void unpack_bits(Word* digits, const Layout& layout, const mp_limb_t* slots, int slot_bits,
                 int first, int bits);

/// Writes the first coefficient plus 2^bias_bit, which must not be negative, as `count` limbs that
/// are `spacing` apart. Constant time.
void pack_biased(mp_limb_t* limbs, int spacing, int count, const Word* digits, const Layout& layout,
                 int bias_bit);

}  // namespace pmns::detail
