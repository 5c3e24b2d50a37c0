#include "cli/input/number.hpp"

#include <pmns/parameters.hpp>
#include <pmns/primes.hpp>

namespace pmns::cli {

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
