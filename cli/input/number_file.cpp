#include "cli/input/number_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <pmns/error.hpp>

#include "cli/input/number.hpp"
#include "cli/input/number_entries.hpp"

namespace pmns::cli {
namespace {

/// Digits separate words too, so "prime2" mentions "prime".
bool mentions(const Entry& entry, std::initializer_list<std::string_view> words) {
  const auto label = split(entry.label, " \t\"'()-_.,:0123456789");
  return std::ranges::find_first_of(label, words) != label.end();
}

/// The values that openssl and the RFCs print beside a modulus.
bool is_companion(const Entry& entry) {
  return mentions(entry, {"g",
                          "generator",
                          "e",
                          "d",
                          "exponent",
                          "publicexponent",
                          "privateexponent",
                          "coefficient",
                          "pub",
                          "priv",
                          "public",
                          "private",
                          "seed",
                          "j",
                          "h",
                          "counter",
                          "pcounter",
                          "gindex",
                          "bits",
                          "length"}) &&
         !mentions(entry, {"p", "n", "prime", "modulus"});
}

bool divides(const mpz_class& d, const mpz_class& x) {
  return d > 1 && mpz_divisible_p(x.get_mpz_t(), d.get_mpz_t()) != 0;
}

}  // namespace

Modulus parse_number_file(std::string_view text) {
  const std::vector<Entry> entries = find_entries(text);
  if (entries.empty()) {
    const auto lines = split(text, "\r\n");
    throw Error(trim(text).empty() ? "it is empty"
                                   : "it holds no decimal or hex number, and no PEM or DER key; it "
                                     "starts with " +
                                         excerpt(trim(lines.front())));
  }

  auto chosen = std::ranges::find_if(entries, [](const Entry& entry) {
    return mentions(entry, {"n", "modulus"});
  });
  if (chosen == entries.end()) chosen = std::ranges::find_if_not(entries, is_companion);
  if (chosen == entries.end()) {
    throw Error(fmt::format("it holds no modulus: the number on line {} is labelled {}",
                            entries.front().line, excerpt(entries.front().label)));
  }

  Modulus modulus{.value = chosen->value};
  for (const Entry& other : entries) {
    if (other.value == modulus.value || is_companion(other)) continue;
    if (mentions(other, {"p", "q", "prime"}) && divides(other.value, modulus.value)) {
      modulus.factors.push_back(other.value);
    } else if (!mentions(other, {"q", "order"}) || !divides(other.value, modulus.value - 1)) {
      const auto [first, second] = std::minmax(chosen->line, other.line);
      throw Error(fmt::format(
          "it holds two candidate numbers, on {}; keep only the modulus, or end each line with a "
          "backslash if they are parts of one number",
          first == second ? fmt::format("line {}", first)
                          : fmt::format("lines {} and {}", first, second)));
    }
  }
  return modulus;
}

}  // namespace pmns::cli
