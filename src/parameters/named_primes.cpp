#include "parameters/named_primes.hpp"

#include <algorithm>
#include <pmns/primes.hpp>

#include "parameters/prime_table.hpp"
#include "support/text.hpp"

namespace pmns {

mpz_class named_prime(std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(detail::kNamedPrimes.size());
  for (const auto& prime : detail::kNamedPrimes) names.emplace_back(prime.name);
  return mpz_class(detail::kNamedPrimes[detail::find_name("prime", name, names)].hex, 16);
}

bool detail::is_named_prime(const mpz_class& n) {
  return std::ranges::any_of(kNamedPrimes,
                             [&](auto& prime) { return mpz_class(prime.hex, 16) == n; });
}

std::vector<std::string> prime_names() {
  std::vector<std::string> names;
  names.reserve(detail::kNamedPrimes.size());
  for (const auto& prime : detail::kNamedPrimes) names.emplace_back(prime.name);
  return names;
}

}  // namespace pmns
