// Messages, and the names and numbers that users type.
#pragma once
#include <fmt/format.h>
#include <gmpxx.h>

#include <cstddef>
#include <optional>
#include <pmns/error.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmns::detail {

inline constexpr std::string_view kBlanks = " \t\f\v\r\n";
inline constexpr std::string_view kDecimalDigits = "0123456789";

/// fmt is used header-only, so that the library's users do not need it. Calling it through one
/// function compiles it once, and not in every file.
std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Values>
std::string formatted(fmt::format_string<Values...> pattern, Values&&... values) {
  return format_arguments(pattern, fmt::make_format_args(values...));
}

/// Throws the Error of that message.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> pattern, Values&&... values) {
  throw Error(format_arguments(pattern, fmt::make_format_args(values...)));
}

/// Text as UTF-8 with no byte-order mark, from UTF-8, or from UTF-16 that has one.
std::string decode_text(std::string_view bytes);

bool contains(std::string_view text, std::string_view part);

/// The non-empty stretches between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Whether the text has at least one character, and none from outside `characters`.
bool consists_of(std::string_view text, std::string_view characters);

std::string_view trim(std::string_view text, std::string_view characters = kBlanks);

/// Removes a leading 0x or 0X, and says whether there was one.
bool remove_hex_prefix(std::string_view& text);

/// Digits with an optional sign. With no radix they are decimal, or hex after 0x: never octal.
std::optional<mpz_class> parse_integer(std::string_view text, int radix = 0);

/// A user's text for an error message: in quotes, cut short, with control characters replaced.
std::string excerpt(std::string_view text);

std::string lower_case(std::string_view text);

/// The place of `name` among `names`, in any letter case. Any other is an Error that lists them.
std::size_t find_name(std::string_view kind, std::string_view name,
                      std::span<const std::string_view> names);

}  // namespace pmns::detail
