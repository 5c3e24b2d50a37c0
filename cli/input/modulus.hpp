#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

namespace pmns::cli {

/// A modulus as the user gave it. The generator checks that it suits PMNS.
struct Modulus {
  mpz_class value{};
  std::vector<mpz_class> factors{};
  std::string name{};       ///< The standard name, if the argument was one
  bool public_key = false;  ///< It came from an RSA public key, which has no factors.
};

/// Reads --modulus: a standard name, a number, a file, or "-" for standard input. `factors` is the
/// value of --factors, if there is one.
Modulus read_modulus(const std::string& argument, const std::string& factors = "");

/// Reads --factors: numbers, names or files, separated by commas.
std::vector<mpz_class> read_factors(const std::string& list);

/// The modulus in a file's bytes: DER, PEM or text, in any form that docs/cli.md lists.
Modulus parse_modulus_file(std::string_view bytes);

}  // namespace pmns::cli
