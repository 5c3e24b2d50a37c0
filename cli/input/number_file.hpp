#pragma once
#include <string_view>

#include "cli/input/modulus.hpp"

namespace pmns::cli {

/// The modulus in text that is not PEM. More than one candidate is an Error.
Modulus parse_number_file(std::string_view text);

}  // namespace pmns::cli
