// Montgomery's multiplication in radix 2^52 on AVX-512 IFMA, for odd moduli. It is no PMNS.
#pragma once
#include "backend/integer_method.hpp"

namespace pmns::detail {

extern const IntegerMethod kMont52;

}  // namespace pmns::detail
