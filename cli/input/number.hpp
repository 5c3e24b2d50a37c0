// Small pieces of text handling that the readers of moduli and operands share.
#pragma once
#include <gmpxx.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace pmns::cli {

using detail::excerpt;
using detail::lower_case;

inline constexpr std::string_view kBlanks = " \t\f\v\r\n";
inline constexpr std::string_view kDecimalDigits = "0123456789";
inline constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

/// Whether the text has at least one character, and none from outside `characters`.
bool consists_of(std::string_view text, std::string_view characters);

std::string_view trim(std::string_view text, std::string_view characters = kBlanks);

/// The non-empty stretches between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Removes a leading 0x or 0X, and says whether there was one.
bool remove_hex_prefix(std::string_view& text);

/// A decimal or 0x number with an optional sign. A leading zero does not mean octal.
std::optional<mpz_class> parse_integer(std::string_view text);

/// The library's spelling of a standard prime's name.
std::optional<std::string> standard_name(std::string_view text);

/// False past kMaxModulusBits, where the test would be slow and the answer of no use.
bool is_usable_prime(const mpz_class& x);

}  // namespace pmns::cli
