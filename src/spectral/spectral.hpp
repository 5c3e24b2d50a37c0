#pragma once
#include "core/method.hpp"

namespace pmns::detail {

extern const MethodSpec kSpectral;

}  // namespace pmns::detail
