#include "curves/model.hpp"

#include "algorithms/square_root.hpp"
#include "integer/methods.hpp"
#include "support/integers.hpp"

namespace pmns::detail::curves {

std::optional<mpz_class> square_root(const mpz_class& x, const mpz_class& p) {
  const auto field = kLimbs.make(p, {}).backend;
  const auto root = detail::square_root(*field, field->element(field->divisor()(x)).data());
  return root ? std::optional(integer_of(field->to_limbs(root->data()))) : std::nullopt;
}

Shape Model::shape() const {
  if (form == CurveForm::edwards) return a == p - 1 ? Shape::minus_one : Shape::general;
  return a == 0 ? Shape::zero : a == p - 3 ? Shape::minus_three : Shape::general;
}

bool Model::has(const mpz_class& x, const mpz_class& y) const {
  const mpz_class xx = x * x % p;
  mpz_class gap = y * y;
  if (form == CurveForm::weierstrass) {
    gap -= (xx + a) * x + b_or_d;
  } else {
    gap += (a - gap * b_or_d % p) * xx - 1;
  }
  return mpz_divisible_p(gap.get_mpz_t(), p.get_mpz_t()) != 0;
}

Model model_of(const CurveSpec& spec) {
  return {.form = spec.form,
          .p = spec.p,
          .a = spec.a,
          .b_or_d = spec.form == CurveForm::weierstrass ? spec.b : spec.d};
}

// (u^2 x, u^3 y) is on the Weierstrass curve of u^4 a and u^6 b. (u x, y) is on the Edwards curve
// of a / u^2 and d / u^2.
Scale shorten(Model& model) {
  const mpz_class& p = model.p;
  if (model.shape() != Shape::general) return {};
  const mpz_class minus_inverse = p - inverse_modulo(model.a, p);
  if (model.form == CurveForm::edwards) {
    const auto u = square_root(p - model.a, p);
    if (!u) return {};
    model.a = p - 1;
    model.b_or_d = model.b_or_d * minus_inverse % p;
    return {.x = *u, .y = 1};
  }
  auto uu = square_root(3 * minus_inverse, p);
  if (!uu) return {};
  if (legendre(*uu, p) < 0) uu = p - *uu;
  const auto u = square_root(*uu, p);
  if (!u) return {};
  const mpz_class uuu = *uu * *u % p;
  model.a = p - 3;
  model.b_or_d = model.b_or_d * uuu * uuu % p;
  return {.x = *uu, .y = uuu};
}

EdwardsMap::EdwardsMap(Model model, mpz_class root, mpz_class s, mpz_class f)
    : model_(std::move(model)), root_(std::move(root)), s_(std::move(s)), f_(std::move(f)) {}

// With t = x - root, the point (t / y, (t - s) / (t + s)) is on the Edwards curve of
// a = 3 root + 2s and d = 3 root - 2s.
std::optional<EdwardsMap> EdwardsMap::of(const Model& weierstrass, const mpz_class& root) {
  const mpz_class& p = weierstrass.p;
  const auto either = square_root(3 * root * root + weierstrass.a, p);
  if (!either) return std::nullopt;
  for (const mpz_class& s : {*either, mpz_class(p - *either)}) {
    Model model{.form = CurveForm::edwards,
                .p = p,
                .a = modulo(3 * root + 2 * s, p),
                .b_or_d = modulo(3 * root - 2 * s, p)};
    const Scale scale = shorten(model);
    if (model.shape() == Shape::minus_one) return EdwardsMap(model, root, s, scale.x);
  }
  return std::nullopt;
}

void EdwardsMap::forward(std::span<Point> points) const {
  const mpz_class& p = model_.p;
  mpz_class wide;
  const auto mul_modulo = [&](mpz_class& r, const mpz_class& a, const mpz_class& b) {
    wide = a * b;
    mpz_mod(r.get_mpz_t(), wide.get_mpz_t(), p.get_mpz_t());
  };
  std::vector<mpz_class> denominators(points.size());
  std::vector<mpz_class> before(points.size());
  mpz_class product = 1;
  mpz_class sum;
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].x -= root_;
    sum = points[i].x + s_;
    mul_modulo(denominators[i], points[i].y, sum);
    before[i] = product;
    mul_modulo(product, product, denominators[i]);
  }
  product = inverse_modulo(product, p);
  mpz_class inverse;
  mpz_class difference;
  for (std::size_t i = points.size(); i-- > 0;) {
    mpz_class& t = points[i].x;
    mpz_class& y = points[i].y;
    mul_modulo(inverse, before[i], product);
    mul_modulo(product, product, denominators[i]);
    sum = t + s_;
    difference = t - s_;
    mul_modulo(y, y, difference);
    mul_modulo(y, y, inverse);
    mul_modulo(t, t, sum);
    mul_modulo(t, t, f_);
    mul_modulo(t, t, inverse);
  }
}

Point EdwardsMap::backward(const Point& point) const {
  if (point.infinity) return point;
  const mpz_class& p = model_.p;
  const mpz_class t = modulo(s_ * (1 + point.y) * inverse_modulo(1 - point.y, p), p);
  return {.x = modulo(t + root_, p), .y = t * f_ * inverse_modulo(point.x, p) % p};
}

}  // namespace pmns::detail::curves
