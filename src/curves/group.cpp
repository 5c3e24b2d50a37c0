#include "curves/group.hpp"

#include <deque>

#include "math/gcd.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail::curves {
namespace {

// Hasse's interval is 4 sqrt(p) wide, so it holds only one multiple of such an order.
bool cofactor_is_proven(const CurveSpec& spec) { return spec.order * spec.order > 16 * spec.p; }

bool takes_every_point(const CurveSpec& spec) {
  if (!cofactor_is_proven(spec)) return false;
  if (spec.form == CurveForm::weierstrass) return spec.cofactor == 1;
  return (spec.form != CurveForm::edwards || legendre(spec.a, spec.p) >= 0) &&
         legendre(spec.d, spec.p) < 0;
}

std::shared_ptr<const Law> law_on_lanes(const Model& model, const Arithmetic& single,
                                        const Features& features, LaneKind kind) {
  const DefaultRounding rounding;
  return std::make_shared<Law>(
      model, lane_arithmetic(model.p, model.form, features, kind).value_or(single));
}

Point scaled(const Point& point, const Scale& scale, const mpz_class& p) {
  if (point.infinity || scale.x == 1) return point;
  return {.x = point.x * scale.x % p, .y = point.y * scale.y % p};
}

}  // namespace

Group::Group(CurveSpec checked, const Arithmetic& single, const Features& features, LaneKind kind)
    : spec_(std::move(checked)),
      curve_(model_of(spec_)),
      model_(curve_),
      scale_(shorten(model_)),
      unscale_{inverse_modulo(scale_.x, spec_.p), inverse_modulo(scale_.y, spec_.p)},
      law_(model_, single),
      bls_(bls_structure(spec_)),
      needs_subgroup_(!takes_every_point(spec_)),
      exponent_(needs_subgroup_ ? spec_.order : spec_.order * spec_.cofactor),
      generator_(base_of(spec_.generator)),
      edwards_map_(bls_ ? FormMap::of(model_, spec_.p - 1, CurveForm::edwards) : std::nullopt),
      lane_law_(law_on_lanes(model_, single, features, kind)),
      bucket_law_(edwards_map_ ? law_on_lanes(edwards_map_->model(), single, features, kind)
                               : lane_law_) {
  if (edwards_map_) window_law_.emplace(edwards_map_->model(), single);
}

Point Group::to_model(const Point& point) const { return scaled(point, scale_, spec_.p); }

Point Group::from_model(const Point& point) const { return scaled(point, unscale_, spec_.p); }

Point Group::point_of(const Projective& point) const { return from_model(law_.affine(point)); }

Slot Group::base_of(const Point& point) const {
  const Point mapped = to_model(point);
  Slot base{};
  law_.load_bases(base.data(), {&mapped, 1});
  return base;
}

bool Group::is_neutral(const Point& point) const {
  return point.infinity || (has_affine_neutral(spec_.form) && point.x == 0 && point.y == 1);
}

Point Group::negated(const Point& point) const {
  if (is_neutral(point)) return {.infinity = true};
  if (has_affine_neutral(spec_.form)) return {.x = modulo(-point.x, spec_.p), .y = point.y};
  return {.x = point.x, .y = modulo(-point.y, spec_.p)};
}

Point Group::add(const Point& a, const Point& b) const {
  Slot sum = law_.neutral_record();
  for (const Point* point : {&a, &b}) {
    if (!is_neutral(*point)) law_.add_base(sum.data(), base_of(*point).data());
  }
  return point_of(law_.decode_point(sum.data()));
}

Slot Group::product(const Point& point, LimbSpan scalar, Multiplier by) const {
  if (is_neutral(point)) return law_.neutral_record();
  const int bits = bit_length(exponent_);
  if (by == Multiplier::automatic && has_tables() && point == spec_.generator) {
    return fixed_generator_.get(law_, generator_.data(), bits).multiply(scalar);
  }
  // The ladder takes 12 products a bit, and windows about 11.5 for a = 0, and 13 or 15 otherwise.
  const bool ladder =
      by == Multiplier::ladder || (by == Multiplier::automatic && model_.shape() != Shape::zero);
  if (ladder && spec_.form == CurveForm::weierstrass && has_tables() && point.x != 0) {
    return multiply_by_ladder(law_, base_of(point).data(), scalar, limbs_in_place(spec_.order));
  }
  return curves::multiply(law_, base_of(point).data(), scalar, bits);
}

SecretPoint Group::multiply(const Point& point, LimbSpan scalar, Multiplier by) const {
  const Backend& field = law_.backend();
  const Slot sum = product(point, scalar, by);
  // Zero inverts to zero.
  const Limbs z = field.to_limbs(law_.element(sum.data(), 2).data());
  const Buffer inverse = field.element(invert_modulo(z, field.divisor().limbs()).value);
  const auto coordinate = [&](std::size_t place, const mpz_class& unscale) {
    Buffer value = law_.element(sum.data(), place);
    field.mul(value.data(), value.data(), inverse.data());
    if (unscale != 1)
      field.mul(value.data(), value.data(), field.element(limbs_in_place(unscale)).data());
    return field.to_limbs(value.data());
  };
  return {coordinate(0, unscale_.x), coordinate(1, unscale_.y)};
}

Point Group::sum_vartime(std::span<const Point> points, std::span<const mpz_class> scalars) const {
  std::vector<mpz_class> reduced;
  for (const mpz_class& scalar : scalars) reduced.push_back(modulo(scalar, exponent_));
  if (has_tables()) {
    std::deque<OddMultiples> tables;
    std::vector<Term> terms;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (is_neutral(points[i]) || reduced[i] == 0) continue;
      terms.push_back({points[i] == spec_.generator
                           ? generator_multiples_.get(law_, generator_.data(), kGeneratorWidth)
                           : tables.emplace_back(law_, base_of(points[i]).data(), kPointWidth),
                       reduced[i]});
    }
    const Projective sum = joint_multiply_vartime(law_, terms);
    if (sum.z != 0) return point_of(sum);
  }
  // The unified formulas cannot fail.
  Slot sum = law_.neutral_record();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Limbs scalar = limbs_of(reduced[i], limbs_in_place(exponent_).size());
    law_.add(sum.data(), product(points[i], scalar).data());
  }
  return point_of(law_.decode_point(sum.data()));
}

}  // namespace pmns::detail::curves
