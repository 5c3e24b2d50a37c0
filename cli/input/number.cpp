#include "cli/input/number.hpp"

#include <algorithm>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <pmns/primes.hpp>

namespace pmns::cli {

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool starts_with_digit(std::string_view text) {
  return consists_of(text.substr(0, 1), kDecimalDigits);
}

int count_words(std::string_view text) {
  int words = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_not_of(kWordCharacters));
    if (word.size() >= 3 && !starts_with_digit(word) && !consists_of(word, kHexDigits)) ++words;
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return words;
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

std::optional<std::string> standard_name(std::string_view text) {
  static const std::vector<std::string> names = prime_names();
  std::string wanted = lower_case(text);
  std::erase(wanted, '_');
  for (const std::string& name : names) {
    if (name.size() == wanted.size() && lower_case(name) == wanted) return name;
  }
  return std::nullopt;
}

bool is_usable_prime(const mpz_class& x) {
  return mpz_sizeinbase(x.get_mpz_t(), 2) <= kMaxModulusBits && is_probable_prime(x);
}

mpz_class product_of(const std::vector<mpz_class>& factors) {
  mpz_class product = 1;
  for (const mpz_class& factor : factors) product *= factor;
  return product;
}

bool is_long(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 2) > 64; }

void refuse_line(int line, const std::string& cause) {
  throw Error("line " + std::to_string(line) + ": " + cause);
}

}  // namespace pmns::cli
