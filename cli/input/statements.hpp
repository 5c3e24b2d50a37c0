#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace pmns::cli {

/// A line, or one of several assignments on a line. It is trimmed and not empty.
struct Statement {
  std::string text;
  int line;
  std::size_t line_width;
};

/// What is left of a text without its comments, its blank lines, an RFC's page breaks, and all of a
/// printed certificate but its key.
std::vector<Statement> find_statements(std::string_view text);

/// With ASCII for the spaces and signs that word processors and web pages paste.
std::string with_plain_signs(std::string_view text);

/// The place of the equals sign that the value follows, or npos.
std::size_t find_equals(std::string_view text);

}  // namespace pmns::cli
