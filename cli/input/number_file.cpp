#include "cli/input/number_file.hpp"

#include <algorithm>
#include <pmns/error.hpp>

#include "cli/input/number.hpp"
#include "cli/input/number_entries.hpp"
#include "support/format.hpp"

namespace pmns::cli {
namespace {

using detail::formatted;

bool divides(const mpz_class& d, const mpz_class& x) {
  return d > 1 && mpz_divisible_p(x.get_mpz_t(), d.get_mpz_t()) != 0;
}

/// n comes before p, which may be its factor, and p before any other name or none.
const Entry* choose(const std::vector<Entry>& entries) {
  const auto rank = [](const Entry& entry) {
    if (entry.label.names_companion()) return 3;
    if (entry.label.mentions({"n", "modulus"})) return 0;
    return entry.label.names_modulus() ? 1 : 2;
  };
  const auto best = std::ranges::min_element(entries, {}, rank);
  return best == entries.end() || best->label.names_companion() ? nullptr : &*best;
}

/// Whether it is the modulus whatever an unread line says. A short number may well be a count.
bool outweighs(const Entry& chosen, Doubt doubt) {
  const bool named = chosen.label.names_modulus();
  const bool unlabelled = chosen.label.text.empty();
  switch (doubt) {
    case Doubt::none:
      return true;
    case Doubt::prose:
      return named || is_long(chosen.value);
    case Doubt::words:
      return named || unlabelled ||
             (is_long(chosen.value) && (!chosen.label.assigns || is_usable_prime(chosen.value)));
    default:
      return named && is_long(chosen.value);
  }
}

/// As "threshold = 3" does to "p = 2^127 - 1".
bool gives_way(const Entry& other, const Entry& chosen) {
  return chosen.label.names_modulus() && !other.label.text.empty() &&
         !other.label.mentions({"p", "q", "n", "m", "prime", "mod", "modulus", "order"}) &&
         (other.value < chosen.value || is_long(chosen.value));
}

[[noreturn]] void refuse_rivals(const Entry& a, const Entry& b) {
  const auto [first, second] = std::minmax(a.line, b.line);
  throw Error(formatted(
      "it holds two candidate numbers, on {}; keep only the modulus, or {} if they are parts of "
      "one "
      "number",
      first == second ? formatted("line {}", first) : formatted("lines {} and {}", first, second),
      first == second ? "remove what separates them" : "end each line with a backslash"));
}

[[noreturn]] void refuse_none(std::string_view text, const Entries& entries) {
  if (entries.worst.doubt != Doubt::none) entries.worst.refuse();
  if (!entries.numbers.empty()) {
    throw Error(formatted("it holds no modulus: the number on line {} is labelled {}",
                          entries.numbers[0].line, excerpt(entries.numbers[0].label.text)));
  }
  if (trim(text).empty()) throw Error("it is empty");
  throw Error("it holds no decimal or hex number, and no PEM or DER key; it starts with " +
              excerpt(split(trim(text), "\r\n").front()));
}

}  // namespace

Modulus parse_number_file(std::string_view text) {
  const Entries entries = find_entries(text);
  const Entry* chosen = choose(entries.numbers);
  if (chosen == nullptr) refuse_none(text, entries);
  if (!outweighs(*chosen, entries.worst.doubt)) entries.worst.refuse();
  if (chosen->value < 0) refuse_line(chosen->line, "the modulus is negative");

  Modulus modulus{.value = chosen->value};
  mpz_class unfactored = modulus.value;
  for (const Entry& other : entries.numbers) {
    if (&other == chosen || other.label.names_companion()) continue;
    // Twice in a row, with no name, is a list.
    const bool repeats =
        other.value == modulus.value &&
        (other.line != chosen->line || is_long(other.value) || other.label.assigns);
    const bool is_order =
        other.label.mentions({"q", "order"}) && divides(other.value, modulus.value - 1);
    if (repeats || is_order || gives_way(other, *chosen)) continue;
    if (!other.label.mentions({"p", "q", "prime"}) || other.value >= modulus.value ||
        !divides(other.value, modulus.value) || other.label.text == chosen->label.text) {
      refuse_rivals(*chosen, other);
    }
    for (; divides(other.value, unfactored); unfactored /= other.value) {
      modulus.factors.push_back(other.value);
    }
  }
  return modulus;
}

}  // namespace pmns::cli
