// Keys, certificates and group parameters, decoded by OpenSSL.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "cli/input/modulus.hpp"

namespace pmns::cli {

/// The modulus of parameters, a key, a certificate or a request, with an RSA key's factors.
Modulus parse_der(std::string_view bytes);

/// The same from PEM blocks, whatever text surrounds them. Certificates and requests count only if
/// there is no key. Of several, the one whose modulus is `factored` is meant.
Modulus parse_pem(std::string_view text, const mpz_class& factored);

/// The prime of a Diffie-Hellman group that OpenSSL prints by name, such as dh_2048_256.
std::optional<mpz_class> openssl_group(std::string name);

/// A key whose factors do not multiply to its modulus is an Error.
void check_key_factors(const Modulus& modulus);

}  // namespace pmns::cli
