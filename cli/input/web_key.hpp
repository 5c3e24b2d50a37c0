#pragma once
#include <string_view>

#include "cli/input/modulus.hpp"

namespace pmns::cli {

/// The modulus, and any factors, of a JSON Web Key for RSA (RFC 7518, section 6.3), or of the one
/// such key in a set.
Modulus parse_web_key(std::string_view text);

}  // namespace pmns::cli
