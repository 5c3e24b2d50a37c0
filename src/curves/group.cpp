#include "curves/group.hpp"

#include <deque>

namespace pmns::detail::curves {
namespace {

// Hasse's interval is 4 sqrt(p) wide, so it holds only one multiple of such an order.
bool cofactor_is_proven(const CurveSpec& spec) { return spec.order * spec.order > 16 * spec.p; }

bool takes_every_point(const CurveSpec& spec) {
  if (!cofactor_is_proven(spec)) return false;
  if (spec.form == CurveForm::weierstrass) return spec.cofactor == 1;
  return square_root(spec.a, spec.p) && !square_root(spec.d, spec.p);
}

std::shared_ptr<const Law> law_on_lanes(const Model& model, const SharedCoding& single,
                                        const Features& features, LaneKind kind) {
  SharedCoding coding;
  if (kind == LaneKind::ifma) coding = ifma_coding(model.p, model.form, features);
  if (kind == LaneKind::doubles) coding = double_coding(model.p, model.form, features);
  return std::make_shared<Law>(model, coding ? coding : single);
}

Point scaled(const Point& point, const Scale& scale, const mpz_class& p) {
  if (point.infinity || scale.x == 1) return point;
  return {.x = point.x * scale.x % p, .y = point.y * scale.y % p};
}

}  // namespace

LaneKind fastest_lanes(const Features& features) {
  return features.ifma ? LaneKind::ifma : features.avx2 ? LaneKind::doubles : LaneKind::none;
}

Group::Group(CurveSpec checked, const SharedCoding& coding, const Features& features, LaneKind kind)
    : spec_(std::move(checked)),
      curve_(model_of(spec_)),
      model_(curve_),
      scale_(shorten(model_)),
      unscale_{inverse_modulo(scale_.x, spec_.p), inverse_modulo(scale_.y, spec_.p)},
      law_(model_, coding),
      bls_(bls_structure(spec_)),
      needs_subgroup_(!takes_every_point(spec_)),
      exponent_(needs_subgroup_ ? spec_.order : spec_.order * spec_.cofactor),
      generator_(base_of(spec_.generator)),
      edwards_map_(bls_ ? EdwardsMap::of(model_, -1) : std::nullopt),
      lane_law_(law_on_lanes(model_, coding, features, kind)),
      bucket_law_(edwards_map_ ? law_on_lanes(edwards_map_->model(), coding, features, kind)
                               : lane_law_) {
  if (edwards_map_) window_law_.emplace(edwards_map_->model(), coding);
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
  return point.infinity || (spec_.form == CurveForm::edwards && point.x == 0 && point.y == 1);
}

Point Group::negated(const Point& point) const {
  if (is_neutral(point)) return {.infinity = true};
  if (spec_.form == CurveForm::edwards) return {.x = modulo(-point.x, spec_.p), .y = point.y};
  return {.x = point.x, .y = modulo(-point.y, spec_.p)};
}

Point Group::add(const Point& a, const Point& b) const {
  Slot sum = law_.neutral_record();
  for (const Point* point : {&a, &b}) {
    if (!is_neutral(*point)) law_.add_base(sum.data(), base_of(*point).data());
  }
  return point_of(law_.decode_point(sum.data()));
}

Slot Group::product(const Point& point, std::span<const mp_limb_t> scalar) const {
  if (is_neutral(point)) return law_.neutral_record();
  const int bits = bit_length(exponent_);
  if (has_tables() && point == spec_.generator) {
    return fixed_generator_.get(law_, generator_.data(), bits).multiply(scalar);
  }
  return curves::multiply(law_, base_of(point).data(), scalar, bits);
}

SecretPoint Group::multiply(const Point& point, std::span<const mp_limb_t> scalar) const {
  const Coding& field = law_.coding();
  const std::size_t words = law_.element_words();
  const Slot sum = product(point, scalar);
  Slot inverse{};
  field.invert(inverse.data(), &sum[2 * words]);
  const auto coordinate = [&](const Word* projective, const mpz_class& unscale) {
    Slot value{};
    field.encode_integer(value.data(), unscale);
    field.mul(value.data(), value.data(), projective);
    field.mul(value.data(), value.data(), inverse.data());
    Limbs limbs(field.limbs());
    field.decode(limbs, value.data());
    return limbs;
  };
  return {coordinate(sum.data(), unscale_.x), coordinate(&sum[words], unscale_.y)};
}

Point Group::sum_vartime(std::span<const Point> points, std::span<const mpz_class> scalars) const {
  std::vector<mpz_class> residues;
  for (const mpz_class& scalar : scalars) residues.push_back(modulo(scalar, exponent_));
  if (has_tables()) {
    std::deque<OddMultiples> tables;
    std::vector<Term> terms;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (is_neutral(points[i]) || residues[i] == 0) continue;
      terms.push_back({points[i] == spec_.generator
                           ? generator_multiples_.get(law_, generator_.data(), kGeneratorWidth)
                           : tables.emplace_back(law_, base_of(points[i]).data(), kPointWidth),
                       residues[i]});
    }
    const Projective sum = joint_multiply_vartime(law_, terms);
    if (sum.z != 0) return point_of(sum);
  }
  // The unified formulas cannot fail.
  Slot sum = law_.neutral_record();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Limbs scalar = limbs_of(residues[i], limbs_in_place(exponent_).size());
    law_.add(sum.data(), product(points[i], scalar).data());
  }
  return point_of(law_.decode_point(sum.data()));
}

}  // namespace pmns::detail::curves
