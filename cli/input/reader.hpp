// What the parts of the reader of moduli share. docs/cli.md gives the grammar.
#pragma once
#include <algorithm>

#include "cli/input/modulus.hpp"
#include "cli/pattern.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns::cli {

using namespace detail;

/// A word that no slip in a number could give: it has two letters past f.
inline const Pattern kWord = "[g-z][a-f]*[g-z]";
inline const Pattern kManyDigits = "H{16}|(H{4,} +){2}H{4}|(HH[ :]){7}";

[[noreturn]] inline void refuse_line(int number, const std::string& cause) {
  refuse("line {}: {}", number, cause);
}

/// A line that has text or a comment, and the lines that a backslash or a byte's colon adds to it.
struct Line {
  std::string text;
  std::string comment;
  int number;
  int gap;            ///< 1 if it follows the last directly, and 0 across a page break of an RFC
  std::size_t width;  ///< With its indentation
};
std::vector<Line> lines_of(std::string_view text);

/// With typeset signs as a program would have them: 3·2²²⁰⁸ becomes 3*2^(2208).
std::string with_plain_signs(std::string_view text);

/// Whether all of the text is digits, in groups or not.
bool is_row(std::string_view text);
/// The number whose digits are the text of these lines, if their layout is that of one number.
/// `radix` is what a label says, or 0. Digits that have two readings are an Error.
std::optional<mpz_class> join_rows(std::span<const Line> lines, int radix);
/// 16 or 10 if these words say so, and otherwise 0.
int radix_in(std::string_view words);

/// The modulus in text that holds no key.
Modulus parse_statements(std::string_view text);
/// Nothing unless the bytes are DER, or the text has PEM, a JWK or an OpenSSH key.
std::optional<Modulus> parse_der(std::string_view bytes);
std::optional<Modulus> parse_keys(std::string_view text, const mpz_class& factored);
/// The prime of a Diffie-Hellman group that OpenSSL prints by name, such as dh_2048_256.
std::optional<mpz_class> openssl_group(std::string name);
/// The library's spelling of a standard prime's name, which OpenSSL writes as modp_2048.
std::optional<std::string> standard_name(std::string_view text);

}  // namespace pmns::cli
