#include "gen/roots.hpp"

#include "gen/flint.hpp"
// After gen/flint.hpp, which includes GMP.
#include <flint/fmpz_poly_factor.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "gen/hensel.hpp"
#include "support/watch.hpp"

namespace pmns::detail {
namespace {

// With this many distinct primes, most E have no root modulo one of them.
constexpr std::size_t kManyPrimes = 3;

// GMP's time for a power grows as about the 2.6th power of the size, from 2048 to 8192 bits.
constexpr double kPowerGrowth = 2.6;

// The f for which x = f(X^k).
Polynomial deflated(const Polynomial& x, int k) {
  Polynomial f;
  for (std::size_t i = 0; i < x.size(); i += index(k)) f.push_back(x[i]);
  return f;
}

mpz_class discriminant(const Polynomial& quadratic) {
  return quadratic[1] * quadratic[1] - 4 * quadratic[0];
}

// X^p - X mod (f, p). f is small and sparse, so folding by it beats FLINT's general division.
Polynomial frobenius(const Polynomial& f, const mpz_class& p, const Context& context) {
  const int n = degree(f);
  FlintInteger modulus(p);
  FlintPolynomial power({1});
  const std::string stage = "finding a root of " + to_string(f);
  for (int bit = bit_length(p); bit-- > 0;) {
    checkpoint();
    if (bit % 64 == 0) context.report(stage, 1 - static_cast<double>(bit) / bit_length(p));
    fmpz_poly_sqr(power.get(), power.get());
    fmpz_poly_shift_left(power.get(), power.get(), mpz_tstbit(p.get_mpz_t(), index(bit)));
    for (long top = fmpz_poly_degree(power.get()); top >= n; --top) {
      const fmpz* leading = fmpz_poly_get_coeff_ptr(power.get(), top);
      for (int j = 0; j < n; ++j) {
        if (f[index(j)] == 0) continue;
        fmpz_submul_si(fmpz_poly_get_coeff_ptr(power.get(), top - n + j), leading,
                       f[index(j)].get_si());
      }
    }
    fmpz_poly_truncate(power.get(), n);
    fmpz_poly_scalar_mod_fmpz(power.get(), power.get(), modulus.get());
  }
  fmpz_poly_sub(power.get(), power.get(), FlintPolynomial({0, 1}).get());
  return to_polynomial(power.get());
}

}  // namespace

std::vector<Polynomial> integer_factors(const Polynomial& x) {
  Owned<fmpz_poly_factor_struct, fmpz_poly_factor_clear> found;
  fmpz_poly_factor_init(found.get());
  fmpz_poly_factor(found.get(), FlintPolynomial(x).get());
  std::vector<Polynomial> factors;
  factors.reserve(static_cast<std::size_t>(found.get()->num));
  for (long i = 0; i < found.get()->num; ++i) factors.push_back(to_polynomial(found.get()->p + i));
  std::ranges::sort(factors, [](const Polynomial& a, const Polynomial& b) {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  });
  return factors;
}

// Factoring X^n + 1 is slow, and a search meets it at every n. By Capelli's theorem, X^n - lambda
// factors just if lambda is a k-th power for some k that divides n, or is -4 b^4 where 4 does.
bool is_irreducible(const Polynomial& x) {
  if (!is_binomial(x)) return integer_factors(x).front() == x;
  const auto is_power = [](mpz_class a, int k) {
    return (a > 0 || k % 2 != 0) && mpz_root(a.get_mpz_t(), a.get_mpz_t(), index(k)) != 0;
  };
  for (int k = 2; k <= degree(x); ++k) {
    if (degree(x) % k == 0 && is_power(-x[0], k)) return false;
  }
  return degree(x) % 4 != 0 || !is_power(4 * x[0], 4);
}

int spacing(const Polynomial& x) {
  int k = 0;
  for (int i = 1; i <= degree(x); ++i) {
    if (x[index(i)] != 0) k = std::gcd(k, i);
  }
  return k;
}

PowerRoots& RootFinder::Prime::power_roots(int k) {
  return powers.try_emplace(k, p, k).first->second;
}

RootFinder::RootFinder(const std::vector<mpz_class>& factors, Context& context)
    : context_(context) {
  for (const mpz_class& p : factors) {
    const auto same = std::ranges::find(primes_, p, &Prime::p);
    ++(same != primes_.end() ? *same : primes_.emplace_back(Prime{.p = p})).exponent;
  }
}

bool RootFinder::has_many_primes() const { return primes_.size() >= kManyPrimes; }

double RootFinder::work() const {
  double total = 0;
  for (const Prime& prime : primes_) {
    std::size_t count = 0;
    for (const auto& entry : prime.powers) count += entry.second.exponentiations();
    total += static_cast<double>(count) * std::pow(bit_length(prime.p) / 2048.0, kPowerGrowth);
  }
  return total;
}

// Each test runs over all the primes before the next, which costs far more.
bool RootFinder::rules_out(const Polynomial& external) {
  const int k = spacing(external);
  if (!has_many_primes() || degree(external) > 2 * k) return false;
  const Polynomial f = deflated(external, k);
  const auto fails = [&](auto test) { return !std::ranges::all_of(primes_, test); };
  if (degree(f) == 2 &&
      fails([&](Prime& prime) { return prime.power_roots(2).may_have_root(discriminant(f)); })) {
    return true;
  }
  const auto no_root_passes = [&](auto test) {
    return fails([&](Prime& prime) {
      return std::ranges::any_of(all_roots(prime, f), std::bind_front(test, &prime.power_roots(k)));
    });
  };
  return no_root_passes(&PowerRoots::may_have_root) || no_root_passes(&PowerRoots::has_root);
}

std::optional<mpz_class> RootFinder::find(const Polynomial& external) {
  mpz_class root = 0;
  mpz_class modulus = 1;
  for (Prime& prime : primes_) {
    auto part = find_modulo(prime, external);
    if (part && prime.exponent > 1) part = lift_root(external, *part, prime.p, prime.exponent);
    if (!part) return std::nullopt;
    mpz_class power;
    mpz_pow_ui(power.get_mpz_t(), prime.p.get_mpz_t(), index(prime.exponent));
    root += modulus * modulo((*part - root) * power_mod(modulus, -1, power), power);
    modulus *= power;
  }
  return root == 0 ? std::nullopt : std::optional(root);
}

// E = f(X^k): a root of f, which has a low degree if k is large, and then its k-th root.
std::optional<mpz_class> RootFinder::find_modulo(Prime& prime, const Polynomial& external) {
  const int k = spacing(external);
  const Polynomial f = deflated(external, k);
  std::vector<mpz_class> roots = all_roots(prime, f);
  if (roots.empty()) return std::nullopt;
  std::swap(roots[0], roots[context_.random_index(roots.size())]);
  std::stable_partition(roots.begin(), roots.end(), [](const mpz_class& y) { return y != 0; });
  for (const mpz_class& y : roots) {
    if (auto root = prime.power_roots(k).root(y, context_)) return root;
  }
  return std::nullopt;
}

std::vector<mpz_class> RootFinder::all_roots(Prime& prime, const Polynomial& f) {
  const mpz_class& p = prime.p;
  if (degree(f) == 1) return {modulo(-f[0], p)};
  // Quadratics are remembered by their discriminant, which many of them share.
  const Polynomial key = degree(f) == 2 ? Polynomial{discriminant(f)} : f;
  if (!prime.known.contains(key)) {
    std::vector<mpz_class> found;
    if (degree(f) > 2) {
      found = common_roots(f, frobenius(f, p, context_), p);
    } else if (const auto root = prime.power_roots(2).root(key[0], context_)) {
      found = {*root, -*root};
    }
    prime.known[key] = found;
  }
  std::vector<mpz_class> roots = prime.known[key];
  if (degree(f) == 2) {
    for (mpz_class& root : roots) root = modulo((root - f[1]) * ((p + 1) / 2), p);
  }
  return roots;
}

}  // namespace pmns::detail
