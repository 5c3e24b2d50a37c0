#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// Any integer as an element of magnitude 1. Only its sign and its count of limbs show in the time.
Buffer residue(const Backend& backend, const mpz_class& x);

}  // namespace pmns::detail
