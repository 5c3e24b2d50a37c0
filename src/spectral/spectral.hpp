#pragma once
#include "planes/method.hpp"

namespace pmns::detail {

extern const PmnsMethod kSpectral;

}  // namespace pmns::detail
