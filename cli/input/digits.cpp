// Numbers that are written as bare digits, in groups and on several lines.
#include <pmns/parameters.hpp>
#include <pmns/primes.hpp>

#include "cli/input/reader.hpp"

namespace pmns::cli {
namespace {

using Parts = std::vector<std::string>;

/// Tools wrap numbers at these widths, in digits. Two narrower or wider lines are a list.
constexpr std::size_t kNarrowestWrap = 32;
constexpr std::size_t kWidestWrap = 132;
constexpr std::size_t kWidestGroup = 16;

/// Equally wide, but for one at either end. Two alone need 0x, or to look like thousands.
bool are_groups(const Parts& groups, bool marked) {
  const std::size_t width = std::max(groups[0].size(), groups[1].size());
  const auto differs = [&](const std::string& group) { return group.size() != width; };
  return width > 1 && width <= kWidestGroup && groups.back().size() <= width &&
         std::none_of(groups.begin() + 1, groups.end() - 1, differs) &&
         !(differs(groups[0]) && differs(groups.back())) &&
         (groups.size() > 2 || marked ||
          (width == 3 && (differs(groups[0]) || groups[1][0] == '0')));
}

/// Equally wide and equally spaced. The last may be shorter, and a label may take the first's room.
bool are_wrapped(std::span<const Line> lines, const Parts& rows, bool grouped) {
  static const Pattern exponent = "^(65537|0?10001)$";
  const std::size_t width = std::max(rows[0].size(), rows[1].size());
  const int gap = std::max(lines[1].gap, lines.back().gap);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if ((rows[i].size() != width && i + 1 < rows.size()) ||
        (lines[i].gap != gap && lines[i].gap != 0))
      return false;
  }
  // Wide or double-spaced lines are one number only if groups or a short third line show it.
  const bool shown = grouped || (rows.size() > 2 && rows.back().size() < width);
  return (rows[0].size() == width || lines[0].width >= lines[1].width) &&
         rows.back().size() <= width && width >= (grouped ? kWidestGroup : kNarrowestWrap) &&
         (shown || (gap < 2 && width <= kWidestWrap)) && !exponent(rows.back()) &&
         (rows.size() > 2 || (rows[1] != "2" && rows[1] != "3" && rows[1] != "5"));
}

/// A list of primes has the layout of one number. So their values may refuse a join, but make none.
bool may_be_list(const Parts& parts, const std::string& digits, int radix) {
  const auto is_prime = [&](const std::string& text) {
    return 3 * text.size() <= kMaxModulusBits && is_probable_prime(*parse_integer(text, radix));
  };
  for (std::size_t i = 0, at = 0; i + 1 < parts.size() && parts[i].size() >= kNarrowestWrap; ++i) {
    at += parts[i].size();
    if (is_prime(digits.substr(at)) && is_prime(digits.substr(0, at))) return true;
  }
  return std::ranges::all_of(parts, is_prime);
}

}  // namespace

bool is_row(std::string_view text) {
  static const Pattern row =
      "^(HH(:HH)+|(0x *)?H+((\\s+|[_'])H+)*|[0-9]{1,3}((,[0-9]{3})+|(\\.[0-9]{3}){2,}))$";
  return row(text);
}

int radix_in(std::string_view words) {
  static const Pattern hex = "hex|base[ _]?16";
  static const Pattern decimal = "dec(imal|2|_|\\b)|base[ _]?10";
  return hex(words) == decimal(words) ? 0 : hex(words) ? 16 : 10;
}

std::optional<mpz_class> join_rows(std::span<const Line> lines, int radix) {
  static const Pattern other_notation = "^([0-9]{1,4}e[0-9]{1,4}|0b[01]+)$";
  Parts rows;
  Parts groups;
  std::string digits;
  bool marked = false;
  for (const Line& line : lines) {
    std::string_view text = line.text;
    const bool bytes = contains(text, ":");
    if ((bytes && lines.size() > 1) || (text.find_first_of("xX") == 1 && !rows.empty()))
      return std::nullopt;
    marked |= remove_hex_prefix(text) || bytes;
    rows.emplace_back();
    for (const std::string_view group : split(text, " \t,.")) {
      std::erase_if(groups.emplace_back(group),
                    [](char c) { return c == '_' || c == '\'' || c == ':'; });
      rows.back() += groups.back();
    }
    digits += rows.back();
  }
  const auto refuse = [&](const char* cause) {
    refuse_line(lines[0].number, excerpt(lines[0].text) + cause);
  };
  const bool grouped = groups.size() > rows.size();
  const bool letters = !consists_of(digits, kDecimalDigits);
  const int base = marked ? 16 : radix != 0 ? radix : letters ? 16 : 10;
  if (digits.size() > 100'000) refuse(" has more than 100000 digits, which are too many");
  if (base == 10 && letters) refuse(" is labelled as decimal, but has a letter");
  if ((grouped && !are_groups(groups, marked)) ||
      (rows.size() > 1 && !are_wrapped(lines, rows, grouped)) ||
      (groups.size() > 1 && may_be_list(rows.size() > 1 ? rows : groups, digits, base))) {
    return std::nullopt;
  }
  // Decimal is grouped in threes, fives and tens.
  const bool usual =
      !grouped || groups[1].size() % 5 == 0 || (groups[1].size() == 3 && groups.back().size() == 3);
  if (!marked && radix == 0 && (letters ? other_notation(digits) : !usual)) {
    refuse(" could be hex or another notation; put 0x before it, or write it in plain decimal");
  }
  return parse_integer(digits, base);
}

}  // namespace pmns::cli
