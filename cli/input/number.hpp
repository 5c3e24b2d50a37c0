// Small pieces of text handling that the readers of moduli and operands share.
#pragma once
#include <gmpxx.h>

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

/// The non-empty stretches between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The library's spelling of a standard prime's name.
std::optional<std::string> standard_name(std::string_view text);

/// False past kMaxModulusBits, where the test would be slow and the answer of no use.
bool is_usable_prime(const mpz_class& x);

}  // namespace pmns::cli
