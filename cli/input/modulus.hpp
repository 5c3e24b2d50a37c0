#pragma once
#include <gmpxx.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pmns::cli {

/// A modulus as the user gave it. Field and the generator check that they can take it.
struct Modulus {
  mpz_class value{};
  std::vector<mpz_class> factors{};  ///< With their repeats. A text file may give only some.
  std::string name{};                ///< The standard name, if the argument was one
};

/// Reads --modulus: a standard name, a number, an expression, a file, or "-" for standard input.
/// `factors` is the value of --factors, if there is one.
Modulus read_modulus(const std::string& argument, const std::string& factors = "");

/// Reads --factors: numbers, expressions, names or files, separated by commas. P^K is K times P.
std::vector<mpz_class> read_factors(const std::string& list);

/// The modulus in a file's bytes. `factored` is the product of --factors, which picks among keys.
Modulus parse_modulus_file(std::string_view bytes, const mpz_class& factored = 0);

/// Twice the largest modulus, which leaves room for a quotient.
inline constexpr int kMaxExpressionBits = 65536;
inline constexpr int kMaxOperations = 2000;

/// What the expressions of one file share.
struct Scope {
  std::map<std::string, mpz_class, std::less<>> values{};
  int operations = 0;
};

/// Nothing if the text is no expression. One that is past a limit, is no whole number or could be
/// read two ways is an Error, raised before the work is done.
std::optional<mpz_class> evaluate(std::string_view text, Scope& scope);

}  // namespace pmns::cli
