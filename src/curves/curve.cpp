#include "curves/bases.hpp"
#include "parallel/batch.hpp"

namespace pmns {

using namespace detail;
using namespace detail::curves;

struct PreparedBases::State : Bases {
  using Bases::Bases;
};

Curve::State::State(const CurveSpec& checked, const std::optional<Parameters>& system,
                    const Features& features)
    : Group(checked,
            system ? pmns_arithmetic(*system, features) : limbs_arithmetic(checked.p, features),
            features, fastest_lanes(features)),
      parameters(system),
      is_ed25519(checked == named_spec("ed25519")) {}

namespace {

constexpr std::array<std::string_view, 3> kFormNames = {"weierstrass", "edwards", "jacobi_quartic"};

// Up to this many points, Straus's method beats preparing them for buckets.
constexpr std::size_t kFewPoints = 3;

std::size_t bytes_of(const mpz_class& x) { return index(bit_length(x) + 7) / 8; }

auto secret_multiple(const Group& group, const Point& point, LimbSpan scalar,
                     Multiplier by = Multiplier::automatic) {
  return on_wiped_stack(kCurveStackLimbs,
                        [&] { return group.multiply(point, group.modulo_exponent(scalar), by); });
}

}  // namespace

std::string_view to_string(CurveForm form) {
  if (static_cast<std::size_t>(form) >= kFormNames.size())
    throw Error("the curve's form is unknown");
  return kFormNames[static_cast<std::size_t>(form)];
}

CurveForm parse_curve_form(std::string_view name) {
  return static_cast<CurveForm>(find_name("curve form", name, kFormNames));
}

Point PreparedBases::msm(std::span<const mpz_class> scalars, int threads) const {
  return state_->sum(scalars, threads);
}

std::size_t PreparedBases::size() const { return state_->size(); }

Curve::Curve(std::string_view name) {
  const CurveSpec spec = named_spec(name);
  state_ = std::make_shared<State>(spec, built_in_system(spec.p));
}

Curve::Curve(const CurveSpec& spec) : Curve(spec, built_in_system(spec.p)) {}

Curve::Curve(const CurveSpec& spec, const std::optional<Parameters>& parameters) {
  const CurveSpec checked = checked_spec(spec);
  if (parameters && parameters->modulus() != spec.p)
    throw Error("the parameters' modulus is not the curve's p");
  state_ = std::make_shared<State>(checked, parameters);
  state_->check_order();
}

const CurveSpec& Curve::spec() const { return state_->spec(); }

std::size_t Curve::byte_length() const { return bytes_of(spec().p); }

std::size_t Curve::order_byte_length() const { return bytes_of(order()); }

const std::optional<Parameters>& Curve::parameters() const { return state_->parameters; }

std::string Curve::field() const { return state_->law().name(); }

std::string Curve::msm_field() const { return state_->bucket_law().name(); }

bool Curve::contains(const Point& point) const {
  try {
    state_->check(point, "the point");
    return true;
  } catch (const Error&) {
    return false;
  }
}

Point Curve::add(const Point& a, const Point& b) const {
  state_->check(a, "the first point");
  state_->check(b, "the second point");
  return state_->add(a, b);
}

Point Curve::neg(const Point& point) const {
  state_->check(point, "the point");
  return state_->negated(point);
}

Point Curve::mul(const Point& point, const mpz_class& scalar) const {
  return mul_by(Multiplier::automatic, point, scalar);
}

Point Curve::mul_by(Multiplier multiplier, const Point& point, const mpz_class& scalar) const {
  if (multiplier == Multiplier::ladder && spec().form != CurveForm::weierstrass) {
    throw Error("the ladder needs a Weierstrass curve");
  }
  state_->check(point, "the point");
  const auto [x, y] = secret_multiple(*state_, point, limbs_in_place(scalar), multiplier);
  Point product{integer_of(x), integer_of(y)};
  if (product.x == 0 && product.y == (has_affine_neutral(spec().form) ? 1 : 0)) {
    return {.infinity = true};
  }
  if (scalar < 0) return state_->negated(product);
  return product;
}

void Curve::mul_bytes(std::span<std::uint8_t> result, const Point& point, ByteSpan scalar) const {
  check_length("result", result.size(), 2 * byte_length());
  state_->check(point, "the point");
  const auto [x, y] = secret_multiple(*state_, point, limbs_of(scalar));
  write_bytes(result.first(byte_length()), x);
  write_bytes(result.last(byte_length()), y);
}

Point Curve::mul_vartime(const Point& point, const mpz_class& scalar) const {
  state_->check(point, "the point");
  return state_->sum_vartime({&point, 1}, {&scalar, 1});
}

Point Curve::msm(std::span<const Point> points, std::span<const mpz_class> scalars,
                 int threads) const {
  const Threads checked(threads);
  check_term_counts(points.size(), scalars.size());
  if (points.size() > kFewPoints) return Bases(state_, points, checked).sum(scalars, checked);
  check_items(points.size(), [&](std::size_t i) { state_->check(points[i], "the point"); });
  return state_->sum_vartime(points, scalars);
}

PreparedBases Curve::prepare(std::span<const Point> points, int threads) const {
  return PreparedBases(std::make_shared<PreparedBases::State>(state_, points, threads));
}

}  // namespace pmns
