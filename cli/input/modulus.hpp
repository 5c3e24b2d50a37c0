#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

namespace pmns::cli {

/// A modulus as the user gave it. Field and the generator check that they can take it.
struct Modulus {
  mpz_class value{};
  std::vector<mpz_class>
      factors{};       ///< As often as each divides it. A text file may give only some.
  std::string name{};  ///< The standard name, if the argument was one
};

/// Reads --modulus: a standard name, a number, an expression, a file, or "-" for standard input.
/// `factors` is the value of --factors, if there is one.
Modulus read_modulus(const std::string& argument, const std::string& factors = "");

/// Reads --factors: numbers, expressions, names or files, separated by commas. P^K is K times P.
std::vector<mpz_class> read_factors(const std::string& list);

/// The modulus in a file's bytes: DER, PEM or text, in any form that docs/cli.md lists.
/// `factored` is the product of --factors, or 0. It picks one certificate of a chain.
Modulus parse_modulus_file(std::string_view bytes, const mpz_class& factored = 0);

}  // namespace pmns::cli
