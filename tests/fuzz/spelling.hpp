// Turns a fuzzer's bytes into a number and one of the ways in which docs/cli.md lets a user write
// it.
#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>

namespace pmns::fuzz {

struct Spelling {
  mpz_class value;  ///< Computed by GMP alone
  std::string text;
  std::size_t row_digits = 0;  ///< Of hex that is wrapped with no mark of continuation

  /// Whether its first rows are a prime, so that it may be refused as a list.
  [[nodiscard]] bool could_be_list() const;
};

Spelling spell_expression(std::string_view choices);
Spelling spell_file(std::string_view choices);

inline constexpr int kEncodings = 4;

/// ASCII text with a byte-order mark, in either UTF-16, or with CRLF.
std::string encoded(std::string_view text, int encoding);

}  // namespace pmns::fuzz
