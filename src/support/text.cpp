#include "support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <pmns/error.hpp>

#include "support/format.hpp"

namespace pmns::detail {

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
