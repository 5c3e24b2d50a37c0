#include "gen/hensel.hpp"

#include "gen/flint.hpp"
// After gen/flint.hpp, which includes GMP.
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>

#include <algorithm>
#include <set>

#include "support/integers.hpp"
#include "support/watch.hpp"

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

struct ModularPolynomial {
  explicit ModularPolynomial(const fmpz_mod_ctx_t owner, const Polynomial& x = {}) : field(owner) {
    fmpz_mod_poly_init(value, field);
    fmpz_mod_poly_set_fmpz_poly(value, FlintPolynomial(x).get(), field);
  }
  ~ModularPolynomial() { fmpz_mod_poly_clear(value, field); }
  ModularPolynomial(const ModularPolynomial&) = delete;
  ModularPolynomial& operator=(const ModularPolynomial&) = delete;
  [[nodiscard]] long degree() const { return fmpz_mod_poly_degree(value, field); }

  const fmpz_mod_ctx_struct* field;
  fmpz_mod_poly_t value;
};

// factor = gcd(f, (X + shift)^((p - 1) / 2) - 1), which has about half of the roots of f.
void half_of_roots(ModularPolynomial& factor, const ModularPolynomial& f, int shift,
                   const mpz_class& p) {
  const long length = f.degree() + 1;
  ModularPolynomial reversed(f.field), inverse(f.field), power(f.field, {1});
  fmpz_mod_poly_reverse(reversed.value, f.value, length, f.field);
  fmpz_mod_poly_inv_series(inverse.value, reversed.value, length, f.field);
  const ModularPolynomial base(f.field, {shift, 1});
  for (int bit = bit_length(p); bit-- > 1;) {
    checkpoint();
    fmpz_mod_poly_mulmod_preinv(power.value, power.value, power.value, f.value, inverse.value,
                                f.field);
    if (mpz_tstbit(p.get_mpz_t(), index(bit)) == 0) continue;
    fmpz_mod_poly_mulmod(power.value, power.value, base.value, f.value, f.field);
  }
  fmpz_mod_poly_sub(power.value, power.value, ModularPolynomial(f.field, {1}).value, f.field);
  fmpz_mod_poly_gcd(factor.value, power.value, f.value, f.field);
}

// Nothing interrupts FLINT. So under a watch, a large f is first split here, by FLINT's own method,
// which is Rabin's. A shift fails for at most half of the f that have two roots.
void add_roots(std::set<mpz_class>& roots, const ModularPolynomial& f, const mpz_class& p) {
  constexpr int kShifts = 24;
  constexpr long kProductsPerCoefficient = 32;
  const long products = kProductsPerCoefficient * f.degree() * bit_length(p);
  const bool steps =
      f.degree() > 1 && is_too_long_for_one_call(p.get_mpz_t(), static_cast<std::size_t>(products));
  for (int shift = 1; steps && shift <= kShifts; ++shift) {
    ModularPolynomial factor(f.field), rest(f.field), remainder(f.field);
    half_of_roots(factor, f, shift, p);
    if (factor.degree() == 0 || factor.degree() == f.degree()) continue;
    fmpz_mod_poly_divrem(rest.value, remainder.value, f.value, factor.value, f.field);
    add_roots(roots, factor, p);
    return add_roots(roots, rest, p);
  }
  checkpoint();
  fmpz_mod_poly_factor_t factors;
  fmpz_mod_poly_factor_init(factors, f.field);
  const Finally release([&] { fmpz_mod_poly_factor_clear(factors, f.field); });
  fmpz_mod_poly_roots(factors, f.value, 0, f.field);
  FlintInteger constant(0);
  for (long i = 0; i < factors->num; ++i) {
    fmpz_mod_poly_get_coeff_fmpz(constant.get(), factors->poly + i, 0, f.field);
    roots.insert(modulo(-to_mpz(constant.get()), p));
  }
}

}  // namespace

std::vector<mpz_class> common_roots(const Polynomial& f, const Polynomial& g, const mpz_class& p) {
  fmpz_mod_ctx_t field;
  fmpz_mod_ctx_init(field, FlintInteger(p).get());
  const Finally release([&] { fmpz_mod_ctx_clear(field); });
  ModularPolynomial common(field, f);
  fmpz_mod_poly_gcd(common.value, common.value, ModularPolynomial(field, g).value, field);
  std::set<mpz_class> roots;  // FLINT's order differs between its versions.
  add_roots(roots, common, p);
  return {roots.begin(), roots.end()};
}

std::optional<mpz_class> lift_root(const Polynomial& f, const mpz_class& start, const mpz_class& p,
                                   int exponent) {
  if (auto root = root_above(f, start, p, exponent)) return root;
  return any_root(f, p, exponent);
}

}  // namespace pmns::detail
