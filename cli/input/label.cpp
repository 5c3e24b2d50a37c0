#include "cli/input/label.hpp"

#include <algorithm>

#include "cli/input/number.hpp"

namespace pmns::cli {
namespace {

constexpr std::string_view kGaps = " \t\"'`$&*+/<>![]{}()-.,:;";
constexpr std::string_view kWordGaps = " \t\"'`$&*+/<>![]{}()-.,:;_0123456789";

/// But for a closing remark in brackets, and a closing "is".
std::string_view last_word(std::string_view text, std::string_view gaps) {
  text = trim(text);
  if (text.ends_with(')') && text.rfind('(') > 0) text = text.substr(0, text.rfind('('));
  auto words = split(text, gaps);
  if (!words.empty() && words.back() == "is") words.pop_back();
  return words.empty() ? "" : words.back();
}

}  // namespace

bool Label::mentions(std::initializer_list<std::string_view> words) const {
  const std::string lower = lower_case(text);
  const auto own = split(lower, kWordGaps);
  return std::ranges::find_first_of(own, words) != own.end();
}

bool Label::names_modulus() const {
  // The name is before the colon in "let p: BigInt", and after it in "The modulus is: p".
  const std::string lower = lower_case(text);
  return std::ranges::any_of(split(lower, ":"), [](std::string_view part) {
    return is_one_of(last_word(part, kWordGaps), {"p", "n", "prime", "mod", "modulus"});
  });
}

bool Label::names_companion() const {
  if (is_one_of(lower_case(last_word(text, kWordGaps)), {"bits", "bytes", "length"})) {
    // But "prime 2048 bits" heads a prime.
    if (text.find_first_of(kDecimalDigits) == text.npos) return true;
  }
  return !mentions({"p", "n", "prime", "modulus"}) &&
         (mentions({"g", "generator", "e", "d", "exponent", "publicexponent", "privateexponent"}) ||
          mentions({"coefficient", "pub", "priv", "public", "private", "seed", "j", "h"}) ||
          mentions({"counter", "pcounter", "gindex", "bits", "length"}));
}

std::string Label::variable() const { return std::string(last_word(text, kGaps)); }

}  // namespace pmns::cli
