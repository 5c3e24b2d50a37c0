// Arithmetic on GMP's limbs, for what no vector kernel serves better. It is no PMNS.
#pragma once
#include "backend/integer_method.hpp"

namespace pmns::detail {

/// It takes every modulus, even one past max_bits. Its products then allocate.
extern const IntegerMethod kLimbs;

}  // namespace pmns::detail
