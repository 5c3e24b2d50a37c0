// Montgomery's reduction through two unpadded transforms, for any modulus. It is no PMNS.
#pragma once
#include "backend/integer_method.hpp"

namespace pmns::detail {

extern const IntegerMethod kTwin;

}  // namespace pmns::detail
