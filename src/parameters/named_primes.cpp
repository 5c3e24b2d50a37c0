#include <algorithm>
#include <numeric>
#include <pmns/error.hpp>
#include <pmns/primes.hpp>
#include <utility>

#include "parameters/prime_table.hpp"
#include "support/text.hpp"

namespace pmns {
namespace {

using detail::lower_case;

// Edits, where swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector d(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(d[0].begin(), d[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    d[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      d[i][j] = std::min(
          {d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d[a.size()][b.size()];
}

}  // namespace

mpz_class named_prime(std::string_view name) {
  const std::string wanted = lower_case(name.substr(0, 64));
  const auto& nearest = *std::ranges::min_element(detail::kNamedPrimes, {}, [&](const auto& prime) {
    return edit_distance(wanted, lower_case(prime.name));
  });
  if (lower_case(nearest.name) != wanted) {
    throw Error("no standard prime is called " + detail::excerpt(name) + "; the nearest name is " +
                nearest.name);
  }
  return mpz_class(nearest.hex, 16);
}

std::vector<std::string> prime_names() {
  std::vector<std::string> names;
  names.reserve(detail::kNamedPrimes.size());
  for (const auto& prime : detail::kNamedPrimes) names.emplace_back(prime.name);
  return names;
}

}  // namespace pmns
