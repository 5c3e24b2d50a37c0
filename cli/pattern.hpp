#pragma once
#include <regex.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace pmns::cli {

/// A POSIX extended regular expression that ignores case. Each H in it stands for a hex digit.
class Pattern {
 public:
  Pattern(const char* text) {
    std::string plain;
    for (; *text != '\0'; ++text) plain += *text == 'H' ? "[0-9a-f]" : std::string(1, *text);
    if (regcomp(&regex_, plain.c_str(), REG_EXTENDED | REG_ICASE) != 0) std::abort();
  }
  Pattern(const Pattern&) = delete;
  ~Pattern() { regfree(&regex_); }

  /// Whether it matches anywhere in the text, its first match, and the text without that.
  bool operator()(std::string_view text) const {
    return regexec(&regex_, std::string(text).c_str(), 0, nullptr, 0) == 0;
  }
  [[nodiscard]] std::optional<std::string_view> find(std::string_view text) const {
    regmatch_t match{};
    if (regexec(&regex_, std::string(text).c_str(), 1, &match, 0) != 0) return std::nullopt;
    return std::string_view(text.begin() + match.rm_so, text.begin() + match.rm_eo);
  }
  [[nodiscard]] std::string erased(std::string_view text) const {
    const std::string_view match = find(text).value_or(text.substr(0, 0));
    return std::string(text.begin(), match.begin()).append(match.end(), text.end());
  }

 private:
  regex_t regex_{};
};

}  // namespace pmns::cli
