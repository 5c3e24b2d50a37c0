// With t = x - root, the Weierstrass curve is y^2 = t^3 + 3 root t^2 + B t, where B = 3 root^2 + a.
// - If B = s^2, then (t / y, (t - s) / (t + s)) is on the Edwards curve of 3 root + 2s and 3 root -
// 2s.
// - With u = 2t / y, the point (u, (t - 2a) u^2 / 2 - 1) is on the quartic of a = -3 root / 4 and d
// =
//   a^2 - B / 4. So its first coordinate is the Edwards form's for s = 0, times 2.
#include "curves/maps.hpp"

#include "curves/group.hpp"

namespace pmns {
namespace detail::curves {
namespace {

// The roots of x^3 + a x + b. Modulo that, g = (x + c)^((p - 1) / 2) - 1 is zero at just those
// roots r for which r + c is a square. So for about every other c, the two share one root or two.
std::vector<mpz_class> roots_of_cubic(const Model& curve) {
  const mpz_class &p = curve.p, half = p / 2;
  using Quadratic = std::array<mpz_class, 3>;
  const auto times = [&](const Quadratic& u, const Quadratic& v) {
    std::array<mpz_class, 5> w;
    for (std::size_t i = 0; i < 9; ++i) w[i / 3 + i % 3] += u[i / 3] * v[i % 3];
    return Quadratic{(w[0] - curve.b_or_d * w[3]) % p,
                     (w[1] - curve.a * w[3] - curve.b_or_d * w[4]) % p,
                     (w[2] - curve.a * w[4]) % p};
  };
  for (int c = 0; c < 128; ++c) {
    Quadratic g{1, 0, 0};
    for (int bit = bit_length(half); bit-- > 0;) {
      g = times(g, g);
      if (mpz_tstbit(half.get_mpz_t(), index(bit)) != 0) g = times(g, {c, 1, 0});
    }
    --g[0];
    // The root of g, of the cubic's remainder by g, or of their quotient
    const std::pair<mpz_class, mpz_class> guesses[] = {
        {-g[0], g[1]},
        {-g[0] * g[1] - curve.b_or_d * g[2] * g[2],
         g[1] * g[1] - g[0] * g[2] + curve.a * g[2] * g[2]},
        {g[1], g[2]}};
    for (const auto& [top, bottom] : guesses) {
      if (bottom % p == 0) continue;
      const mpz_class r = modulo(top * inverse_modulo(bottom, p), p);
      if (!curve.has(r, 0)) continue;
      const auto gap = square_root(-3 * r * r - 4 * curve.a, p);
      if (!gap) return {r};
      return {r, modulo((r - *gap) * half, p), modulo((r + *gap) * half, p)};
    }
  }
  return {};
}

FormMap map_from(const Model& weierstrass, CurveForm form, const mpz_class& cofactor) {
  const std::string_view name = to_string(form);
  const auto roots = cofactor % 2 == 0 ? roots_of_cubic(weierstrass) : std::vector<mpz_class>();
  for (const mpz_class& root : roots) {
    if (auto map = FormMap::of(weierstrass, root, form)) return *std::move(map);
  }
  refuse("the curve has no {} form over its prime field: {}", name,
         roots.empty() ? "it has no point of order 2"
                       : "3x^2 + a is a square at no point of order 2 on its Weierstrass form");
}

}  // namespace

FormMap::FormMap(Model weierstrass, Model model, mpz_class root, mpz_class s, mpz_class f)
    : weierstrass_(std::move(weierstrass)),
      model_(std::move(model)),
      root_(std::move(root)),
      s_(std::move(s)),
      f_(std::move(f)) {}

std::optional<FormMap> FormMap::of(const Model& weierstrass, const mpz_class& root,
                                   CurveForm form) {
  const mpz_class &p = weierstrass.p, b = 3 * root * root + weierstrass.a;
  if (form == CurveForm::jacobi_quartic) {
    const mpz_class quarter = inverse_modulo(4, p), a = modulo(-3 * root * quarter, p);
    return FormMap(weierstrass, {form, p, a, modulo(a * a - b * quarter, p)}, root, 0, 2);
  }
  auto s = square_root(b, p);
  if (!s) return std::nullopt;
  if (legendre(-3 * root - 2 * *s, p) < 0) s = p - *s;
  Model model{form, p, modulo(3 * root + 2 * *s, p), modulo(3 * root - 2 * *s, p)};
  const Scale scale = shorten(model);
  return FormMap(weierstrass, model, root, *s, scale.x);
}

FormMap FormMap::to(const Model& model) {
  const auto& [form, p, a, d] = model;
  const bool edwards = form == CurveForm::edwards;
  const mpz_class s = edwards ? modulo((a - d) * inverse_modulo(4, p), p) : 0;
  const mpz_class root = modulo((edwards ? mpz_class(a + d) : -8 * a) * inverse_modulo(6, p), p);
  const mpz_class linear =
      modulo((edwards ? mpz_class(s * s) : 4 * (a * a - d)) - 3 * root * root, p);
  return {{CurveForm::weierstrass, p, linear, modulo(-(root * root + linear) * root, p)},
          model,
          root,
          s,
          edwards ? 1 : 2};
}

void FormMap::forward(std::span<Point> points) const {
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
    if (model_.form == CurveForm::jacobi_quartic)
      y = modulo((sum - 2 * model_.a) * t * t * ((p + 1) / 2) - 1, p);
  }
}

std::optional<Point> FormMap::image(Point point) const {
  if (point.infinity) return point;
  if (point.x == root_) return Point{0, model_.p - 1};
  if (point.y == 0 || (point.x - root_ + s_) % model_.p == 0) return std::nullopt;
  forward({&point, 1});
  return point;
}

Point FormMap::backward(const Point& point) const {
  if (point.infinity) return point;
  if (point.x == 0) return {root_, 0};
  const mpz_class &p = model_.p, inverse = inverse_modulo(point.x, p);
  const mpz_class t = model_.form == CurveForm::edwards
                          ? modulo(s_ * (1 + point.y) * inverse_modulo(1 - point.y, p), p)
                          : modulo(2 * ((point.y + 1) * inverse * inverse + model_.a), p);
  return {.x = modulo(t + root_, p), .y = t * f_ * inverse % p};
}

}  // namespace detail::curves

using namespace detail::curves;

// Each side has a map from the same Weierstrass curve, unless it is that curve.
struct CurveMap::State {
  State(const Curve& from, CurveForm form) : curves{from, from} {
    CurveSpec spec = from.spec();
    if (form == spec.form) return;
    Model model = model_of(spec);
    if (spec.form != CurveForm::weierstrass)
      model = maps[0].emplace(FormMap::to(model)).weierstrass();
    if (form != CurveForm::weierstrass)
      model = maps[1].emplace(map_from(model, form, spec.cofactor)).model();
    const bool has_b = form == CurveForm::weierstrass;
    spec = {form,
            spec.p,
            model.a,
            has_b ? model.b_or_d : 0,
            has_b ? 0 : model.b_or_d,
            image(spec.generator, 0).value(),
            spec.order,
            spec.cofactor};
    curves[1] = Curve(spec, from.parameters());
  }

  [[nodiscard]] std::optional<Point> image(Point point, std::size_t from) const {
    if (maps[from]) point = maps[from]->backward(point);
    return maps[1 - from] ? maps[1 - from]->image(point) : point;
  }

  [[nodiscard]] Point carry(const Point& point, std::size_t from) const {
    const auto found = image(curves[from].add(point, {.infinity = true}), from);
    if (found && curves[1 - from].contains(*found)) return *found;
    throw Error(
        "the point is outside the generator's subgroup, and the other form does not take it");
  }

  std::array<Curve, 2> curves;
  std::array<std::optional<FormMap>, 2> maps;
};

CurveMap::CurveMap(const Curve& source, CurveForm form)
    : state_(std::make_shared<State>(source, form)) {}
const Curve& CurveMap::target() const { return state_->curves[1]; }
Point CurveMap::forward(const Point& point) const { return state_->carry(point, 0); }
Point CurveMap::backward(const Point& point) const { return state_->carry(point, 1); }

}  // namespace pmns
