#include "support/text.hpp"

#include <fmt/ranges.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <pmns/error.hpp>

#include "support/format.hpp"

namespace pmns::detail {
namespace {

std::string to_utf8(std::string bytes, const char* encoding) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(formatted("the text is {}, which this system's iconv cannot read", encoding));
  }
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw Error("the text is UTF-16, but is truncated or damaged");
  return text.erase(text.size() - room);
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  // Without a mark, UTF-16 shows by the zero byte in its first character, which is ASCII.
  const bool unmarked = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  std::string text(bytes);
  if (unmarked || bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    text = to_utf8(text, bytes[0] == 0 || bytes[0] == '\xfe' ? "UTF-16BE" : "UTF-16LE");
  }
  std::size_t start = 0;
  while (text.compare(start, 3, "\xef\xbb\xbf") == 0) start += 3;
  return text.erase(0, start);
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

std::optional<mpz_class> parse_integer(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hex = remove_hex_prefix(text);
  if (!consists_of(text, hex ? kHexDigits : kDecimalDigits)) return std::nullopt;
  const mpz_class magnitude(std::string(text), hex ? 16 : 10);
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
  throw Error(formatted("unknown {} {}; the valid ones are {}", kind, excerpt(name),
                        fmt::join(names, ", ")));
}

}  // namespace pmns::detail
