#include "support/text.hpp"

#include <fmt/ranges.h>
#include <iconv.h>

#include <algorithm>
#include <cctype>

namespace pmns::detail {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

// iconv reads the byte order of UTF-16 from its mark.
std::string decode_text(std::string_view bytes) {
  std::string text(bytes);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    text.resize(2 * bytes.size());
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread != 0) throw Error("the text is UTF-16, but is truncated or damaged");
    text.erase(text.size() - room);
  }
  if (text.find('\0') != std::string_view::npos) {
    throw Error(
        "it holds a zero byte, so it is not text; save it as UTF-8, or as UTF-16 with a byte-order "
        "mark");
  }
  return text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  auto begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const auto end = text.find_first_of(separators, begin);
    parts.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return parts;
}

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto first = text.find_first_not_of(characters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

bool remove_hex_prefix(std::string_view& text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return false;
  text.remove_prefix(2);
  return true;
}

std::optional<mpz_class> parse_integer(std::string_view text, int radix) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if ((radix == 0 || radix == 16) && remove_hex_prefix(text)) radix = 16;
  // GMP would also pass over blanks and a second sign.
  mpz_class magnitude;
  if (!std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0; }) ||
      magnitude.set_str(std::string(text), radix == 0 ? 10 : radix) != 0) {
    return std::nullopt;
  }
  return negative ? mpz_class(-magnitude) : magnitude;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '?');
  return formatted("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::size_t find_name(std::string_view kind, std::string_view name,
                      std::span<const std::string_view> names) {
  const std::string wanted = lower_case(name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (lower_case(names[i]) == wanted) return i;
  }
  refuse("unknown {} {}; the valid ones are {}", kind, excerpt(name), fmt::join(names, ", "));
}

}  // namespace pmns::detail
