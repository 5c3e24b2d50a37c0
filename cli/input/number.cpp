#include "cli/input/number.hpp"

#include <pmns/parameters.hpp>
#include <pmns/primes.hpp>

namespace pmns::cli {

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto first = text.find_first_not_of(characters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  auto begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const auto end = text.find_first_of(separators, begin);
    parts.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return parts;
}

bool remove_hex_prefix(std::string_view& text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return false;
  text.remove_prefix(2);
  return true;
}

std::optional<mpz_class> parse_integer(std::string_view text) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool hex = remove_hex_prefix(text);
  if (!consists_of(text, hex ? kHexDigits : kDecimalDigits)) return std::nullopt;
  const mpz_class magnitude(std::string(text), hex ? 16 : 10);
  return negative ? mpz_class(-magnitude) : magnitude;
}

std::optional<std::string> standard_name(std::string_view text) {
  static const std::vector<std::string> names = prime_names();
  const std::string wanted = lower_case(text);
  for (const std::string& name : names) {
    if (name.size() == wanted.size() && lower_case(name) == wanted) return name;
  }
  return std::nullopt;
}

bool is_usable_prime(const mpz_class& x) {
  // Up to 24 rounds, GMP runs the Baillie-PSW test alone.
  return mpz_sizeinbase(x.get_mpz_t(), 2) <= kMaxModulusBits &&
         mpz_probab_prime_p(x.get_mpz_t(), 1) != 0;
}

}  // namespace pmns::cli
