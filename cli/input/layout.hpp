// Digits that are spread over groups and lines: which of them make one number.
#pragma once
#include <gmpxx.h>

#include <string>
#include <string_view>
#include <vector>

namespace pmns::cli {

/// Digits with no gap between them.
struct Piece {
  std::string digits{};
  int line = 0;
  std::size_t line_width = 0;  ///< With its indentation and its label
  bool marked_hex = false;     ///< By 0x or by colons
  bool whole = false;          ///< Its colons or backslashes show where it ends.
  bool listed = false;         ///< A comma follows it, and is no thousands separator.
};

struct Number {
  mpz_class value;
  int line;
};

/// As in "00:c3:9f:". One byte and a colon is enough, since a line may end anywhere.
bool is_colon_hex(std::string_view text);

/// The pieces of a text that holds nothing else, or none. The caller says where they stand.
std::vector<Piece> cut(std::string_view text);

/// The one number that the pieces spell, or else the several. Digits whose base is in doubt are an
/// Error.
std::vector<Number> assemble(const std::vector<Piece>& pieces);

}  // namespace pmns::cli
