// Arithmetic such as 2^4423 - 1, and the ways in which source code spells a large number.
// docs/cli.md gives the grammar.
#pragma once
#include <gmpxx.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pmns::cli {

/// Twice the largest modulus, which leaves room for a quotient.
inline constexpr int kMaxExpressionBits = 65536;
inline constexpr int kMaxExpressionDepth = 32;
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
