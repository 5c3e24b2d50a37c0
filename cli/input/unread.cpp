#include "cli/input/unread.hpp"

#include <algorithm>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

std::size_t count_of(std::string_view text, std::string_view characters) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [&](char c) { return characters.find(c) != characters.npos; }));
}

bool is_mostly_hex(std::string_view text, std::size_t least) {
  const std::size_t digits = count_of(text, kHexDigits);
  return digits >= least && 8 * (text.size() - digits - count_of(text, " :")) <= digits;
}

bool has_power(std::string_view text) {
  return count_of(text, kDecimalDigits) > 0 &&
         (contains(text, "^") || contains(text, "<<") || contains(trim(text, "*"), "**"));
}

bool looks_like_number(std::string_view text) {
  if (is_date(text)) return false;
  if (count_of(text, kDecimalDigits) > 0 && is_mostly_hex(text, 12)) return true;
  text = trim(text, "+-*({\"' ");
  return starts_with_digit(text) && count_words(text) == 0 &&
         (has_power(text) || contains(text, " - ") || contains(text, " + ") ||
          count_of(text.substr(0, text.find(' ')), kDecimalDigits) >= 3);
}

bool is_words(std::string_view text) {
  if (is_date(text) || consists_of(text.substr(0, 1), kQuotes)) return true;
  if (has_power(text)) return false;
  return text.find_first_of("([{*+/%") == text.npos || contains(text, " bit") ||
         (contains(text, " ") && count_words(text) >= 3);
}

/// As in "p 23" or "the modulus is 23".
bool states_modulus(std::string_view text) {
  const auto words = split(text, " \t,");
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view name = words[i - (i > 1 && words[i - 1] == "is" ? 2 : 1)];
    if (starts_with_digit(words[i]) && Label{std::string(name)}.names_modulus()) return true;
  }
  return false;
}

bool is_encoded(std::string_view text) {
  const bool base64 = text.size() >= 40 && consists_of(text, std::string(kWordCharacters) + "+/");
  return base64 || std::ranges::any_of(text, [](unsigned char c) { return c > 0 && c < '\t'; });
}

}  // namespace

bool is_damaged_number(std::string_view text) {
  std::size_t run = 0;
  for (const char c : text) {
    run = kHexDigits.find(c) == kHexDigits.npos ? 0 : run + 1;
    if (run == 16) return true;
  }
  return is_mostly_hex(text, 24);
}

bool could_end_number(std::string_view text) {
  const std::string_view word = trim(text.substr(0, text.find_first_of(kBlanks)), "\"'`);");
  if (word.empty() || std::ranges::count(word, '-') == 2) return false;
  const std::size_t digits = count_of(word, kHexDigits);
  return count_of(word, kDecimalDigits) > 0 ? 2 * digits >= word.size()
                                            : 4 * digits >= 3 * word.size();
}

bool is_date(std::string_view text) {
  const auto parts = split(text, "-/.: TZ");
  return starts_with_digit(text) && parts.size() > 1 &&
         std::ranges::all_of(parts, [](std::string_view part) {
           return part.size() <= 4 && consists_of(part, kDecimalDigits);
         });
}

Doubt doubt_about(const Label& label, std::string_view value) {
  if (is_damaged_number(value) || looks_like_number(value)) return Doubt::number;
  if (label.names_modulus()) {
    const bool numeric = starts_with_digit(value) && count_words(value) == 0;
    return label.assigns || numeric || !is_words(value) ? Doubt::number : Doubt::words;
  }
  if (is_date(value) && (contains(value, ".") || count_of(value, "-/:") > 1)) return Doubt::none;
  if (label.assigns) {
    if (starts_with_digit(value) && !is_date(value) && count_words(value) == 0)
      return Doubt::number;
    return is_words(value) ? Doubt::words : Doubt::code;
  }
  const bool call = value.ends_with(')') && value.find('(') < value.find(' ') &&
                    !value.starts_with('(') && count_of(value, kDecimalDigits) > 0;
  return has_power(value) || call || states_modulus(value) || is_encoded(value) ? Doubt::prose
                                                                                : Doubt::none;
}

}  // namespace pmns::cli
