#include "gen/roots.hpp"

#include "gen/flint.hpp"
// After gen/flint.hpp, which includes GMP.
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/fmpz_poly_factor.h>

#include <algorithm>
#include <numeric>

#include "math/polynomial.hpp"

namespace pmns::detail {
namespace {

// X^p - X mod (f, p). f is small and sparse, so folding by it beats FLINT's general division.
Polynomial frobenius(const Polynomial& f, const mpz_class& p, const Context& context) {
  const int n = degree(f);
  FlintInteger modulus(p);
  FlintPolynomial power({1});
  const std::string stage = "finding a root of " + to_string(f);
  for (int bit = bit_length(p); bit-- > 0;) {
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

std::vector<mpz_class> roots_by_splitting(const Polynomial& f, const mpz_class& p,
                                          const Context& context) {
  FlintPolynomial vanishing(frobenius(f, p, context));
  fmpz_mod_ctx_t field;
  fmpz_mod_poly_t split;
  fmpz_mod_poly_t other;
  fmpz_mod_poly_factor_t factors;
  fmpz_mod_ctx_init(field, FlintInteger(p).get());
  fmpz_mod_poly_init(split, field);
  fmpz_mod_poly_init(other, field);
  fmpz_mod_poly_factor_init(factors, field);
  const Finally release([&] {
    fmpz_mod_poly_factor_clear(factors, field);
    fmpz_mod_poly_clear(other, field);
    fmpz_mod_poly_clear(split, field);
    fmpz_mod_ctx_clear(field);
  });
  fmpz_mod_poly_set_fmpz_poly(split, FlintPolynomial(f).get(), field);
  fmpz_mod_poly_set_fmpz_poly(other, vanishing.get(), field);
  fmpz_mod_poly_gcd(split, split, other, field);
  fmpz_mod_poly_roots(factors, split, 0, field);
  std::vector<mpz_class> roots;
  FlintInteger constant(0);
  for (long i = 0; i < factors->num; ++i) {
    fmpz_mod_poly_get_coeff_fmpz(constant.get(), factors->poly + i, 0, field);
    roots.push_back(modulo(-to_mpz(constant.get()), p));
  }
  std::ranges::sort(roots);  // FLINT's order differs between its versions.
  return roots;
}

}  // namespace

std::vector<Polynomial> integer_factors(const Polynomial& x) {
  Owned<fmpz_poly_factor_struct, fmpz_poly_factor_clear> found;
  fmpz_poly_factor_init(found.get());
  fmpz_poly_factor(found.get(), FlintPolynomial(x).get());
  std::vector<Polynomial> factors;
  for (long i = 0; i < found.get()->num; ++i) factors.push_back(to_polynomial(found.get()->p + i));
  std::ranges::sort(factors, [](const Polynomial& a, const Polynomial& b) {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  });
  return factors;
}

int spacing(const Polynomial& x) {
  int k = 0;
  for (int i = 1; i <= degree(x); ++i) {
    if (x[index(i)] != 0) k = std::gcd(k, i);
  }
  return k;
}

RootFinder::RootFinder(const std::vector<mpz_class>& primes, Context& context) : context_(context) {
  for (const mpz_class& p : primes) primes_.push_back({p, {}, {}});
}

std::optional<mpz_class> RootFinder::find(const Polynomial& external) {
  mpz_class root = 0;
  mpz_class modulus = 1;
  for (Prime& prime : primes_) {
    const auto part = find_modulo(prime, external);
    if (!part) return std::nullopt;
    root += modulus * modulo((*part - root) * power_mod(modulus, -1, prime.p), prime.p);
    modulus *= prime.p;
  }
  return root == 0 ? std::nullopt : std::optional(root);
}

// E = f(X^k): a root of f, which has a low degree if k is large, and then its k-th root.
std::optional<mpz_class> RootFinder::find_modulo(Prime& prime, const Polynomial& external) {
  const int k = spacing(external);
  Polynomial f;
  for (std::size_t i = 0; i < external.size(); i += index(k)) f.push_back(external[i]);
  std::vector<mpz_class> roots = all_roots(prime, f);
  if (roots.empty()) return std::nullopt;
  std::swap(roots[0], roots[context_.random_index(roots.size())]);
  std::stable_partition(roots.begin(), roots.end(), [](const mpz_class& y) { return y != 0; });
  for (const mpz_class& y : roots) {
    if (auto root = power_root(prime, y, k)) return root;
  }
  return std::nullopt;
}

std::optional<mpz_class> RootFinder::power_root(Prime& prime, const mpz_class& a, int k) {
  return prime.powers.try_emplace(k, prime.p, k).first->second.root(a, context_);
}

std::vector<mpz_class> RootFinder::all_roots(Prime& prime, const Polynomial& f) {
  const mpz_class& p = prime.p;
  if (degree(f) == 1) return {modulo(-f[0], p)};
  // Quadratics are remembered by their discriminant, which many of them share.
  const Polynomial key = degree(f) == 2 ? Polynomial{f[1] * f[1] - 4 * f[0]} : f;
  if (!prime.known.contains(key)) {
    std::vector<mpz_class> found;
    if (degree(f) > 2) {
      found = roots_by_splitting(f, p, context_);
    } else if (const auto root = power_root(prime, key[0], 2)) {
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
