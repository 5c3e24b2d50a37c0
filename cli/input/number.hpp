// Small pieces of text handling that the readers of moduli and operands share.
#pragma once
#include <gmpxx.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace pmns::cli {

using detail::consists_of;
using detail::excerpt;
using detail::kBlanks;
using detail::kDecimalDigits;
using detail::kHexDigits;
using detail::lower_case;
using detail::parse_integer;
using detail::remove_hex_prefix;
using detail::trim;

inline constexpr std::string_view kQuotes = "\"'`";
inline constexpr std::string_view kWordCharacters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool contains(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
bool starts_with_digit(std::string_view text);

/// The words of three letters or more that are not hex, which tell prose from a formula.
int count_words(std::string_view text);

/// The non-empty stretches between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The library's spelling of a standard prime's name, which OpenSSL writes as modp_2048.
std::optional<std::string> standard_name(std::string_view text);

/// False past kMaxModulusBits, where the test would be slow and the answer of no use.
bool is_usable_prime(const mpz_class& x);

mpz_class product_of(const std::vector<mpz_class>& factors);

/// Past 64 bits, and so no count, size or date.
bool is_long(const mpz_class& x);

[[noreturn]] void refuse_line(int line, const std::string& cause);

}  // namespace pmns::cli
