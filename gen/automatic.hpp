#pragma once
#include <pmns/field.hpp>

namespace pmns::detail {

/// The method that Method::automatic tries first.
Method automatic_method(int bits, Isa isa);

}  // namespace pmns::detail
