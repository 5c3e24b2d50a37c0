// From a text file to lines in plain signs, with their comments set apart.
#include "cli/input/reader.hpp"

namespace pmns::cli {
namespace {

/// Where the comment starts. A sign that could be arithmetic, or a slip in a number, starts none.
std::size_t comment_in(std::string_view line, std::string_view earlier) {
  static const Pattern sign = "^([^\"#/]|/[^/]|\"[^\"]*\"|[0-9)]#)*(#|//)";
  static const Pattern free = "(^|[;,:]) *(#|//)$|^\\s*(#|//)$";
  static const Pattern slip = "(H|\\))#$|#(H+\\b| *[-+*/^][-+*/^ 0-9]*$)";
  static const Pattern divisor = "^([a-z_0-9.]+ *[-+*(]|\\()";
  const auto start = line.find_first_of("#/") == line.npos ? std::nullopt : sign.find(line);
  if (!start) return line.size();
  const std::size_t at = start->size() - (start->ends_with('#') ? 1 : 2);
  const std::string rest(trim(line.substr(start->size())));
  if (free(*start)) return at;
  if (line[at] == '#') return slip(*start) || slip(line.substr(at)) ? line.size() : at;
  const bool is_name = contains(earlier, rest + " =") || contains(earlier, rest + "=");
  return rest.empty() || (kWord(rest) && !divisor(rest) && !is_name) ? at : line.size();
}

}  // namespace

std::string with_plain_signs(std::string_view text) {
  // Pairs of a sign and what replaces it. ^ marks the digits of an exponent.
  static const auto signs = split(
      "\r\n|\n|\r|\n|\u00A0| |\u2009| |\u202F| |\u200B|\x7f|\uFEFF|\x7f|\x1A|\x7f|−|-|–|-|—|-|‐|-|"
      "×|*|·|*|⋅|*|∗|*|\\cdot|*|\\times|*|π| pi|…|...|’|'|“|\"|”|\"|"
      "⁰|^0|¹|^1|²|^2|³|^3|⁴|^4|⁵|^5|⁶|^6|⁷|^7|⁸|^8|⁹|^9|⁺|^+|⁻|^-",
      "|");
  std::string result;
  bool raised = false;
  while (!text.empty()) {
    std::size_t i = 0;
    while (i < signs.size() && !text.starts_with(signs[i])) i += 2;
    const std::string_view plain = i < signs.size() ? signs[i + 1] : text.substr(0, 1);
    text.remove_prefix(i < signs.size() ? signs[i].size() : 1);
    const bool raises = plain.size() == 2;
    if (raises != std::exchange(raised, raises)) result += raises ? "^(" : ")";
    if (plain != "\x7f") result += plain.substr(raises ? 1 : 0);
  }
  return raised ? result + ")" : result;
}

std::vector<Line> lines_of(std::string_view text) {
  static const Pattern prompt = "^(>>>|\\?|sage:|\\(%[io][0-9]+\\)) +";
  static const Pattern define = "^\\s*# *define\\s+[a-z_0-9]+";
  static const Pattern footer = "^[a-z][-a-z,.&/ ]{1,70}\\[Page [0-9]+\\]$";
  static const Pattern header = "^RFC [0-9]+  [^=:]*$";
  static const Pattern open_bytes = "(^|[ :])HH:HH:$";
  std::string plain = with_plain_signs(text) + "\n";
  for (auto open = plain.find("/*"); open != plain.npos; open = plain.find("/*", open)) {
    const auto close = plain.find("*/", open + 2);
    for (; close != plain.npos && open < close + 2; ++open)
      plain[open] = plain[open] == '\n' ? '\n' : ' ';
    if (close == plain.npos) break;
  }
  std::vector<Line> lines;
  int last = 0;  // The number of the last line, or -1 after a page break
  bool goes_on = false;
  for (std::size_t at = 0, end = 0, count = 0; (end = plain.find('\n', at)) != plain.npos;
       at = end + 1) {
    const int number = static_cast<int>(++count);
    std::string whole = plain.substr(at, end - at);
    if (trim(whole).empty()) continue;
    // These bound the time that patterns take.
    const auto signs = std::ranges::count_if(whole, [](unsigned char c) { return !isxdigit(c); });
    const std::size_t size = whole.size() + (goes_on ? lines.back().text.size() : 0);
    if (number > 10'000 || size > 110'000 || (signs > 5000 && trim(whole)[0] != '#')) {
      refuse_line(number, "there are too many lines, or too many characters on this one");
    }
    if (footer(trim(whole)) || (last < 0 && header(trim(whole)))) {
      last = -1;
      continue;
    }
    if (const auto name = define.find(whole))
      whole.insert(name->size(), " =")[whole.find('#')] = ' ';
    const std::size_t width = comment_in(whole, std::string_view(plain).substr(0, at));
    const std::string code = prompt.erased(trim(whole.substr(0, width)));
    if (goes_on && code.empty()) break;
    if (!goes_on)
      lines.push_back({"", whole.substr(width), number, last < 0 ? 0 : number - last, width});
    goes_on = code.ends_with('\\') || open_bytes(code) || (goes_on && code.ends_with(':'));
    lines.back().text += code.substr(0, code.size() - (code.ends_with('\\') ? 1 : 0));
    last = number;
  }
  if (goes_on) refuse_line(last, "the number is cut short: it ends in a backslash or colon");
  return lines;
}

}  // namespace pmns::cli
