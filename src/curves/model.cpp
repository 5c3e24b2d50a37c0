#include "curves/model.hpp"

#include "algorithms/square_root.hpp"
#include "integer/methods.hpp"
#include "support/integers.hpp"

namespace pmns::detail::curves {

std::optional<mpz_class> square_root(const std::pair<mpz_class, mpz_class>& x,
                                     const Backend& field) {
  const mpz_class p = integer_of(field.divisor().limbs());
  if (x.second % p == 0) return std::nullopt;
  const mpz_class value = modulo(x.first * inverse_modulo(x.second, p), p);
  const auto root = detail::square_root(field, field.element(limbs_in_place(value)).data());
  return root ? std::optional(integer_of(field.to_limbs(root->data()))) : std::nullopt;
}

std::optional<mpz_class> square_root(const mpz_class& x, const mpz_class& p) {
  return square_root({x, 1}, *kLimbs.make(p, {}).backend);
}

Shape Model::shape() const {
  if (form == CurveForm::jacobi_quartic) return b_or_d == 1 ? Shape::one : Shape::general;
  if (form == CurveForm::edwards) return a == p - 1 ? Shape::minus_one : Shape::general;
  return a == 0 ? Shape::zero : a == p - 3 ? Shape::minus_three : Shape::general;
}

std::pair<mpz_class, mpz_class> Model::y_squared(const mpz_class& x) const {
  const mpz_class xx = x * x % p;
  if (form == CurveForm::weierstrass) return {(xx + a) * x + b_or_d, 1};
  if (form == CurveForm::edwards) return {1 - a * xx, 1 - b_or_d * xx};
  return {(b_or_d * xx + 2 * a) * xx + 1, 1};
}

bool Model::has(const mpz_class& x, const mpz_class& y) const {
  auto [gap, denominator] = y_squared(x);
  gap -= y * y * denominator;
  return mpz_divisible_p(gap.get_mpz_t(), p.get_mpz_t()) != 0;
}

Model model_of(const CurveSpec& spec) {
  return {.form = spec.form,
          .p = spec.p,
          .a = spec.a,
          .b_or_d = spec.form == CurveForm::weierstrass ? spec.b : spec.d};
}

// (u^2 x, u^3 y) is on the Weierstrass curve of u^4 a and u^6 b. (u x, y) is on the Edwards curve
// of a / u^2 and d / u^2, and on the quartic of a / u^2 and d / u^4.
Scale shorten(Model& model) {
  const mpz_class& p = model.p;
  const auto fourth_root = [&](const mpz_class& x) {
    const auto root = square_root(x, p);
    return root ? square_root(legendre(*root, p) < 0 ? mpz_class(p - *root) : *root, p) : root;
  };
  if (model.shape() != Shape::general) return {};
  if (model.form == CurveForm::jacobi_quartic) {
    const auto u = fourth_root(model.b_or_d);
    if (!u) return {};
    model.a = model.a * inverse_modulo(*u * *u, p) % p;
    model.b_or_d = 1;
    return {.x = *u, .y = 1};
  }
  const mpz_class minus_inverse = p - inverse_modulo(model.a, p);
  if (model.form == CurveForm::edwards) {
    const auto u = square_root(p - model.a, p);
    if (!u) return {};
    model.a = p - 1;
    model.b_or_d = model.b_or_d * minus_inverse % p;
    return {.x = *u, .y = 1};
  }
  const auto u = fourth_root(3 * minus_inverse);
  if (!u) return {};
  const mpz_class uu = *u * *u % p, uuu = uu * *u % p;
  model.a = p - 3;
  model.b_or_d = model.b_or_d * uuu * uuu % p;
  return {.x = uu, .y = uuu};
}

}  // namespace pmns::detail::curves
