#pragma once
#include "simd/features.hpp"

namespace pmns::detail {

/// Whether this CPU multiplies a vector of 64-bit words in one step. AMD's do, and Intel's take
/// three.
bool has_quick_word_products();

/// The method that Method::automatic tries first.
Method automatic_method(int bits, const Features& features,
                        bool quick_word_products = has_quick_word_products());

}  // namespace pmns::detail
