#include "gen/hensel.hpp"

#include "gen/flint.hpp"
// After gen/flint.hpp, which includes GMP.
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>

#include <algorithm>

#include "support/integers.hpp"

namespace pmns::detail {
namespace {

Polynomial derivative(const Polynomial& f) {
  Polynomial slope;
  for (std::size_t i = 1; i < f.size(); ++i) slope.emplace_back(f[i] * i);
  return slope;
}

// f(r + p Y), as a polynomial in Y.
Polynomial near(const Polynomial& f, const mpz_class& r, const mpz_class& p) {
  FlintPolynomial result(Polynomial{});
  fmpz_poly_compose(result.get(), FlintPolynomial(f).get(), FlintPolynomial({r, p}).get());
  return to_polynomial(result.get());
}

// Hensel's lemma: from a simple root modulo p, each of Newton's steps doubles the exponent.
mpz_class lift_simple(const Polynomial& f, mpz_class root, const mpz_class& p, int exponent) {
  if (exponent == 1) return root;
  root = lift_simple(f, root, p, (exponent + 1) / 2);
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), p.get_mpz_t(), index(exponent));
  const mpz_class over_slope = power_mod(evaluate(derivative(f), root, power), -1, power);
  return modulo(root - evaluate(f, root, power) * over_slope, power);
}

std::optional<mpz_class> any_root(Polynomial f, const mpz_class& p, int exponent);

// A repeated root may lift or not, and the next digit decides. Since p then divides the
// discriminant, that is rare, and the depth is at most the power of p that divides it.
std::optional<mpz_class> root_above(const Polynomial& f, const mpz_class& r, const mpz_class& p,
                                    int exponent) {
  if (evaluate(derivative(f), r, p) != 0) return lift_simple(f, r, p, exponent);
  const auto rest = any_root(near(f, r, p), p, exponent);
  return rest ? std::optional<mpz_class>(r + p * *rest) : std::nullopt;
}

std::optional<mpz_class> any_root(Polynomial f, const mpz_class& p, int exponent) {
  while (std::ranges::all_of(f, [&](const mpz_class& c) { return c % p == 0; })) {
    if (--exponent == 0) return 0;
    for (mpz_class& c : f) c /= p;
  }
  for (const mpz_class& r : common_roots(f, {}, p)) {
    if (auto root = root_above(f, r, p, exponent)) return root;
  }
  return std::nullopt;
}

}  // namespace

std::vector<mpz_class> common_roots(const Polynomial& f, const Polynomial& g, const mpz_class& p) {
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
  fmpz_mod_poly_set_fmpz_poly(other, FlintPolynomial(g).get(), field);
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

std::optional<mpz_class> lift_root(const Polynomial& f, const mpz_class& start, const mpz_class& p,
                                   int exponent) {
  if (auto root = root_above(f, start, p, exponent)) return root;
  return any_root(f, p, exponent);
}

}  // namespace pmns::detail
