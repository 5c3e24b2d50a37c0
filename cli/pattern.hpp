#pragma once
#include <regex.h>

#include <optional>
#include <string>
#include <string_view>

namespace pmns::cli {

/// A POSIX extended regular expression that ignores case. Each H in it stands for a hex digit.
class Pattern {
 public:
  Pattern(const char* text);
  Pattern(const Pattern&) = delete;
  ~Pattern() { regfree(&regex_); }

  /// Whether it matches anywhere in the text, its first match, and the text without that.
  bool operator()(std::string_view text) const;
  [[nodiscard]] std::optional<std::string_view> find(std::string_view text) const;
  [[nodiscard]] std::string erased(std::string_view text) const;

 private:
  regex_t regex_{};
};

}  // namespace pmns::cli
