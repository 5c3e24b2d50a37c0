#include "gen/externals.hpp"

#include <algorithm>
#include <numeric>

#include "spectral/spectral.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

constexpr int kMaxSpectralConstant = 200;

Polynomial trinomial(int n, int k, int middle, int constant) {
  Polynomial x(index(n + 1));
  x[index(n)] = 1;
  x[index(k)] = middle;
  x[0] = constant;
  return x;
}

// X^n + sign X^(n - step) + X^(n - 2 step) + ...
Polynomial geometric(int n, int step, int sign) {
  Polynomial x(index(n + 1));
  for (int i = n, term = 1; i >= 0; i -= step, term *= sign) x[index(i)] = term;
  return x;
}

}  // namespace

Polynomial binomial(int n, int lambda) { return trinomial(n, 0, 0, -lambda); }

std::vector<Polynomial> binomials(int n, int max_lambda) {
  std::vector<Polynomial> family;
  for (int lambda = 1; lambda <= max_lambda; ++lambda) {
    if (lambda > 1) family.push_back(binomial(n, lambda));
    family.push_back(binomial(n, -lambda));
  }
  return family;
}

std::vector<Polynomial> sparse_families(int n) {
  std::vector<Polynomial> family;
  std::vector<int> powers(index(n / 2));
  std::iota(powers.begin(), powers.end(), 1);
  std::ranges::stable_sort(powers, {}, [&](int k) { return -std::gcd(k, n); });
  for (const int k : powers) {
    for (const int constant : {1, -1}) {
      for (const int middle : {1, -1}) family.push_back(trinomial(n, k, middle, constant));
    }
  }
  if (n % 2 == 0) family.push_back(geometric(n, 2, 1));
  family.push_back(geometric(n, 1, -1));
  family.push_back(geometric(n, 1, 1));
  return family;
}

std::vector<Polynomial> spectral_family(int n) {
  struct Entry {
    double error;
    int c;
    int a;
    auto operator<=>(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  for (int c = 1; c <= kMaxSpectralConstant; ++c) {
    for (int a = 0; a * a<4 * c; a = a> 0 ? -a : 1 - a) {
      entries.push_back({error_factor(trinomial(32, 16, a, c)), c, a});
    }
  }
  std::sort(entries.begin(), entries.end());
  std::vector<Polynomial> family;
  family.reserve(entries.size());
  for (const Entry& entry : entries) family.push_back(trinomial(n, n / 2, entry.a, entry.c));
  return family;
}

}  // namespace pmns::detail
