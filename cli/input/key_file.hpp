// Keys, certificates and group parameters, decoded by OpenSSL.
#pragma once
#include <string_view>

#include "cli/input/modulus.hpp"

namespace pmns::cli {

/// The modulus of DH or DSA parameters or keys, or of an RSA key with its factors.
Modulus parse_der(std::string_view bytes);

/// The same from PEM blocks, whatever text surrounds them. They must agree on the modulus.
Modulus parse_pem(std::string_view text);

}  // namespace pmns::cli
