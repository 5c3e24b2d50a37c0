// The names and numbers that users type, and their text in messages.
#pragma once
#include <gmpxx.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pmns::detail {

inline constexpr std::string_view kBlanks = " \t\f\v\r\n";
inline constexpr std::string_view kDecimalDigits = "0123456789";
inline constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

/// Text as UTF-8 with no byte-order mark, from UTF-8 or UTF-16 with or without one.
std::string decode_text(std::string_view bytes);

/// Whether the text has at least one character, and none from outside `characters`.
bool consists_of(std::string_view text, std::string_view characters);

std::string_view trim(std::string_view text, std::string_view characters = kBlanks);

/// Removes a leading 0x or 0X, and says whether there was one.
bool remove_hex_prefix(std::string_view& text);

/// A decimal or 0x number with an optional sign. A leading zero does not mean octal.
std::optional<mpz_class> parse_integer(std::string_view text);

/// A user's text for an error message: in quotes, cut short, with control characters replaced.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);

/// The place of `name` among `names`, in any letter case. Any other is an Error that lists them.
std::size_t find_name(std::string_view kind, std::string_view name,
                      std::span<const std::string_view> names);

}  // namespace pmns::detail
