#include "residue/bases.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "math/polynomial.hpp"
#include "support/text.hpp"
#include "support/watch.hpp"

namespace pmns::detail::residue {
namespace {

// A root of E is found by trying each element of a subgroup whose order is m - 1's share of n's
// prime factors. That order is n for about a third of the primes, and seldom above this.
constexpr std::uint64_t kMaxSubgroup = 1 << 12;

std::uint64_t subgroup_order(std::uint64_t m, std::uint64_t n) {
  std::uint64_t order = 1;
  while (const std::uint64_t more = std::gcd((m - 1) / order, n) - 1) order *= more + 1;
  return order;
}

// Why m cannot be in this base, as words that follow it. The quickest tests come first.
std::optional<std::string> obstacle(const System& system, int base, const mpz_class& m) {
  const mpz_class gap = power_of_two(kPrimeBits[base]) - m;
  if (gap <= 0 || bit_length(gap) > kPrimeGapBits) {
    return formatted("is not below 2^{} by less than 2^{}", kPrimeBits[base], kPrimeGapBits);
  }
  const SmallPrime prime{m.get_ui()};
  const std::uint64_t n = system.m.size();
  if (prime.m % n != 1) return "is not 1 modulo n";
  const bool splits = prime.power(prime.of(-system.external[0]), (prime.m - 1) / n) == 1;
  if (!splits || !is_prime(m)) return "is not a prime modulo which E has n roots";
  if (subgroup_order(prime.m, n) > kMaxSubgroup)
    return "is 1 modulo too high a power of n's factors";
  const auto points = roots_of(system.external, prime).all(prime, degree(system.external));
  if (std::ranges::count(prime.values(system.m, points), 0) > 0) {
    return "has a root of E at which M vanishes, so M is not invertible";
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t SmallPrime::power(std::uint64_t x, std::uint64_t exponent) const {
  std::uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, x = times(x, x)) {
    if (exponent % 2 != 0) result = times(result, x);
  }
  return result;
}

std::vector<std::uint64_t> SmallPrime::powers(std::uint64_t x, int count) const {
  std::vector<std::uint64_t> all(index(count), 1);
  for (std::size_t i = 1; i < all.size(); ++i) all[i] = times(all[i - 1], x);
  return all;
}

// Horner's rule, with Shoup's product. A value stays below 3m.
std::vector<std::uint64_t> SmallPrime::values(const Polynomial& x,
                                              const std::vector<std::uint64_t>& points) const {
  std::vector<std::uint64_t> ratios(points.size());
  std::vector<std::uint64_t> all(points.size());
  std::ranges::transform(points, ratios.begin(), [&](std::uint64_t point) {
    return static_cast<std::uint64_t>((Uint128{point} << 64) / m);
  });
  for (std::size_t j = x.size(); j-- > 0;) {
    const std::uint64_t coefficient = of(x[j]);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto quotient = static_cast<std::uint64_t>(Uint128{all[i]} * ratios[i] >> 64);
      all[i] = all[i] * points[i] - quotient * m + coefficient;
    }
  }
  for (std::uint64_t& value : all) value %= m;
  return all;
}

std::vector<std::uint64_t> Roots::all(SmallPrime prime, int n) const {
  std::vector<std::uint64_t> points = prime.powers(unity, n);
  for (std::uint64_t& point : points) point = prime.times(point, root);
  return points;
}

// With m - 1 = order * rest, one power of lambda is a root up to an element of the subgroup.
Roots roots_of(const Polynomial& external, SmallPrime prime) {
  const std::uint64_t n = external.size() - 1;
  const std::uint64_t order = subgroup_order(prime.m, n);
  const std::uint64_t rest = (prime.m - 1) / order;
  const auto lacks = [&](std::uint64_t x, std::uint64_t factor) {
    return n % factor == 0 && prime.power(x, order / factor) == 1;
  };
  std::uint64_t generator = 1;
  for (std::uint64_t x = 2; lacks(generator, 2) || lacks(generator, 3); ++x) {
    generator = prime.power(x, rest);
  }
  const std::uint64_t lambda = prime.of(-external[0]);
  std::uint64_t root = prime.power(lambda, power_mod(n, -1, rest).get_ui());
  while (prime.power(root, n) != lambda) root = prime.times(root, generator);
  return {root, prime.power(generator, order / n)};
}

int size_index(int n, int primes) {
  for (int i = 0; i < kSizeCount; ++i) {
    if (kSizes[i].n == n && (primes == 0 || kSizes[i].primes == primes)) return i;
  }
  return -1;
}

mpz_class product_of(const std::vector<mpz_class>& base) {
  return std::accumulate(base.begin(), base.end(), mpz_class(1), std::multiplies<mpz_class>());
}

// One candidate in about 17 n suits, and the gap holds at least 2^30 / n of them.
std::array<std::vector<mpz_class>, 2> find_bases(const System& system, int primes) {
  const int n = degree(system.external);
  std::array<std::vector<mpz_class>, 2> bases;
  for (const int base : {0, 1}) {
    const mpz_class top = power_of_two(kPrimeBits[base]);
    for (mpz_class m = (top - 2) / n * n + 1; std::ssize(bases[index(base)]) < primes; m -= n) {
      checkpoint();
      if (bit_length(top - m) > kPrimeGapBits) throw Error("no primes suit E and M");
      if (!obstacle(system, base, m)) bases[index(base)].push_back(m);
    }
  }
  return bases;
}

void check_bases(const System& system) {
  const int n = degree(system.external);
  const std::size_t primes = system.bases[0].size();
  if (primes == 0 || system.bases[1].size() != primes ||
      size_index(n, static_cast<int>(primes)) < 0) {
    std::vector<int> counts;
    for (const Size size : kSizes) {
      if (size.n == n) counts.push_back(size.primes);
    }
    refuse("residue with n = {} needs two bases of {} primes each, not {} and {}", n,
           fmt::join(counts, " or "), primes, system.bases[1].size());
  }
  for (const int base : {0, 1}) {
    const std::vector<mpz_class>& all = system.bases[index(base)];
    for (std::size_t k = 0; k < primes; ++k) {
      const auto why =
          std::ranges::count(all, all[k]) > 1 ? "is repeated" : obstacle(system, base, all[k]);
      if (why) refuse("entry {} of base {} {}", k + 1, base + 1, *why);
    }
  }
}

}  // namespace pmns::detail::residue
