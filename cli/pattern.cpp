#include "cli/pattern.hpp"

#include <cstdlib>

#include "support/integers.hpp"

namespace pmns::cli {

using detail::index;

Pattern::Pattern(const char* text) {
  std::string plain;
  for (; *text != '\0'; ++text) plain += *text == 'H' ? "[0-9a-f]" : std::string(1, *text);
  if (regcomp(&regex_, plain.c_str(), REG_EXTENDED | REG_ICASE) != 0) std::abort();
}

bool Pattern::operator()(std::string_view text) const {
  return regexec(&regex_, std::string(text).c_str(), 0, nullptr, 0) == 0;
}

std::optional<std::string_view> Pattern::find(std::string_view text) const {
  regmatch_t match{};
  if (regexec(&regex_, std::string(text).c_str(), 1, &match, 0) != 0) return std::nullopt;
  return text.substr(index(match.rm_so), index(match.rm_eo - match.rm_so));
}

std::string Pattern::erased(std::string_view text) const {
  const std::string_view match = find(text).value_or(text.substr(0, 0));
  return std::string(text.begin(), match.begin()).append(match.end(), text.end());
}

}  // namespace pmns::cli
