#include "cli/input/statements.hpp"

#include <algorithm>
#include <utility>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

constexpr std::size_t kLongestName = 64;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

/// Python divides with //, and to drop the divisor as a comment would leave another number.
bool may_divide(std::string_view before, std::string_view after) {
  const bool tight = before.find_last_not_of(kBlanks) + 1 == before.size();
  const bool assigned = contains(before, "=");
  const std::string_view value = trim(before.substr(before.find_last_of("=:") + 1));
  if (value.empty() ||
      !(value.ends_with(')') || consists_of(value.substr(value.size() - 1), kWordCharacters))) {
    return false;
  }
  if (consists_of(value, "0123456789abcdefABCDEFxX_, \t")) return tight && starts_with_digit(after);
  after = trim(after);
  const bool computes = value.find_first_of("+-*^<") != value.npos;
  if (after.empty() || !(computes || assigned)) return false;
  return count_words(after) == 0 || (computes && after.find(' ') >= after.find_first_of("(*+"));
}

std::string without_comment(std::string_view line) {
  // In 16#FFFF, the sign follows a radix.
  const auto hash = line.find('#');
  const bool radix = hash != line.npos && line.substr(0, hash).ends_with("16") &&
                     consists_of(line.substr(hash + 1, 1), kHexDigits);
  if (!radix) line = line.substr(0, hash);
  const auto slashes = line.find("//");
  if (slashes != line.npos && !may_divide(line.substr(0, slashes), line.substr(slashes + 2))) {
    line = line.substr(0, slashes);
  }
  const auto open = line.find("/*");
  const auto close = open == line.npos ? open : line.find("*/", open + 2);
  if (close == line.npos) return std::string(line);
  return std::string(line.substr(0, open)).append(" ").append(line.substr(close + 2));
}

/// The footer and the header that interrupt the longer primes of an RFC.
bool is_page_break(std::string_view text) {
  return text.starts_with("RFC ") || (text.ends_with(']') && contains(text, "[Page "));
}

/// Follows `openssl x509 -text` and `openssl req -text`, which print many numbers beside the key's.
class CertificateFilter {
 public:
  bool keeps(std::string_view line, int number) {
    const std::string_view text = trim(line);
    const bool indented = line.starts_with(' ') || line.starts_with('\t');
    if (std::exchange(after_title_, is_one_of(text, {"Certificate:", "Certificate Request:"})) &&
        text == "Data:") {
      inside_ = true;
      indents_ = indented;
    }
    if (indents_ && !indented) inside_ = false;
    if (!inside_) return true;
    if (text.starts_with("Public Key Algorithm:")) {
      const std::string_view type = trim(text.substr(text.find(':') + 1));
      if (!type.starts_with("rsa") && !type.starts_with("dsa")) {
        refuse_line(number,
                    "the certificate's key is of type " + excerpt(type) + ", not RSA or DSA");
      }
      in_key_ = true;
    }
    for (const char* next :
         {"Exponent", "X509v3", "Attributes", "Signature", "Issuer", "Subject"}) {
      if (text.starts_with(next)) in_key_ = false;
    }
    return in_key_;
  }

 private:
  bool after_title_ = false;
  bool inside_ = false;
  bool indents_ = false;
  bool in_key_ = false;
};

bool starts_with_label(std::string_view text) {
  text = text.substr(0, kLongestName);
  const auto end = text.find_first_of("=:");
  const auto words = split(text.substr(0, end), " \t\"'");
  return end != text.npos && !words.empty() && std::ranges::all_of(words, [](auto word) {
           return consists_of(word, kWordCharacters) && !starts_with_digit(word);
         });
}

/// Parts "p = 23, g = 5".
std::vector<std::string_view> assignments_in(std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  bool labelled = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '=' || text[i] == ':') labelled = true;
    if (labelled && (text[i] == ',' || text[i] == ';') && starts_with_label(text.substr(i + 1))) {
      parts.push_back(trim(text.substr(begin, i - begin)));
      begin = i + 1;
      labelled = false;
    }
  }
  parts.push_back(trim(text.substr(begin)));
  return parts;
}

/// Makes "p = 2^5 - 1" and "p = 31" of "p = 2^5 - 1 = 31", so that the two must agree.
std::vector<std::string> links_of(std::string_view text) {
  const auto first = text.find('=');
  const auto last = find_equals(text);
  if (first == last || first == 0) return {std::string(text)};
  const std::string_view middle = trim(text.substr(first, last - first), " \t=");
  if (!starts_with_digit(middle) && middle.find_first_of("(*^") == middle.npos) {
    return {std::string(text)};
  }
  const std::string label(text.substr(0, first + 1));
  return {label + std::string(middle), label + std::string(text.substr(last + 1))};
}

}  // namespace

std::string with_plain_signs(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kPlain[] = {
      {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\u200B", ""},   {"\uFEFF", ""},
      {"\x1A", ""},    {"\u2212", "-"}, {"\u00D7", "*"}, {"\u03C0", " pi"}};
  std::string result;
  while (!text.empty()) {
    const auto* sign = std::ranges::find_if(
        kPlain, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool found = sign != std::end(kPlain);
    result += found ? sign->second : text.substr(0, 1);
    text.remove_prefix(found ? sign->first.size() : 1);
  }
  return result;
}

std::size_t find_equals(std::string_view text) {
  return text.substr(0, text.find_first_of(kQuotes, text.find('='))).rfind('=');
}

std::vector<Statement> find_statements(std::string_view text) {
  const std::string plain = with_plain_signs(text);
  std::vector<Statement> statements;
  CertificateFilter filter;
  int number = 0;
  for (const std::string_view line : lines_of(plain)) {
    ++number;
    const std::string code = without_comment(line);
    const std::string_view content = trim(code);
    if (content.empty() || is_page_break(content) || !filter.keeps(line, number)) continue;
    for (const std::string_view assignment : assignments_in(content)) {
      for (std::string& link : links_of(assignment)) {
        statements.push_back({std::move(link), number, code.find_last_not_of(kBlanks) + 1});
      }
    }
  }
  return statements;
}

}  // namespace pmns::cli
