#include <array>

#include "curves/bases.hpp"
#include "curves/ecdsa.hpp"
#include "field/batch_errors.hpp"
#include "field/state.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pmns {

using detail::formatted;
using detail::Limbs;
using detail::limbs_in_place;
using detail::limbs_of;
using detail::curves::Bases;
using detail::curves::Group;
using detail::curves::reduced;
using ByteSpan = std::span<const std::uint8_t>;

struct PreparedBases::State : Bases {
  using Bases::Bases;
};

struct Curve::State : Group {
  State(const CurveSpec& checked, const std::optional<Parameters>& system,
        const detail::Features& features = detail::usable_features())
      : Group(checked,
              system ? detail::curves::pmns_coding(*system, features)
                     : detail::curves::montgomery_coding(checked.p),
              features, detail::curves::fastest_lanes(features)),
        parameters(system) {}

  std::optional<Parameters> parameters;
};

namespace {

constexpr std::array<std::string_view, 2> kFormNames = {"weierstrass", "edwards"};

// Up to this many points, Straus's method beats preparing them for buckets.
constexpr std::size_t kFewPoints = 3;

std::size_t bytes_of(const mpz_class& x) { return detail::index(detail::bit_length(x) + 7) / 8; }

void check_length(std::string_view what, std::size_t found, std::size_t wanted) {
  if (found != wanted) {
    throw Error(formatted("the {} must have {} bytes, not {}", what, wanted, found));
  }
}

// The sign and the count of limbs are public. `sign` checks the rest.
Limbs secret_limbs(std::string_view what, const mpz_class& x, const mpz_class& order) {
  const std::size_t limbs = limbs_in_place(order).size();
  if (mpz_sgn(x.get_mpz_t()) < 0 || limbs_in_place(x).size() > limbs) {
    detail::curves::refuse_range(what);
  }
  return limbs_of(x, limbs);
}

auto secret_multiple(const Group& group, const Point& point, detail::LimbSpan scalar) {
  return detail::on_wiped_stack(detail::curves::kCurveStackLimbs, [&] {
    return group.multiply(point, reduced(scalar, group.exponent()));
  });
}

Signature signature_of(const detail::curves::SecretSignature& signature) {
  return {detail::integer_of(signature.r), detail::integer_of(signature.s)};
}

}  // namespace

std::string_view to_string(CurveForm form) { return kFormNames.at(static_cast<std::size_t>(form)); }

CurveForm parse_curve_form(std::string_view name) {
  return static_cast<CurveForm>(detail::find_name("curve form", name, kFormNames));
}

Point PreparedBases::msm(std::span<const mpz_class> scalars, int threads) const {
  return state_->sum(scalars, detail::checked_threads(threads));
}

std::size_t PreparedBases::size() const { return state_->size(); }

Curve::Curve(std::string_view name) {
  const CurveSpec spec = detail::curves::named_spec(name);
  state_ = std::make_shared<State>(spec, detail::curves::built_in_system(spec.p));
}

Curve::Curve(const CurveSpec& spec) {
  const CurveSpec checked = detail::curves::checked_spec(spec);
  state_ = std::make_shared<State>(checked, detail::curves::built_in_system(spec.p));
  state_->check_order();
}

Curve::Curve(const CurveSpec& spec, const Parameters& parameters) {
  const CurveSpec checked = detail::curves::checked_spec(spec);
  if (parameters.modulus() != spec.p) throw Error("the parameters' modulus is not the curve's p");
  state_ = std::make_shared<State>(checked, parameters);
  state_->check_order();
}

const CurveSpec& Curve::spec() const { return state_->spec(); }

std::size_t Curve::byte_length() const { return bytes_of(spec().p); }

std::size_t Curve::order_byte_length() const { return bytes_of(order()); }

const std::optional<Parameters>& Curve::parameters() const { return state_->parameters; }

std::string Curve::field() const { return state_->law().coding().name(); }

std::string Curve::msm_field() const { return state_->bucket_law().coding().name(); }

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
  state_->check(point, "the point");
  const auto [x, y] = secret_multiple(*state_, point, limbs_in_place(scalar));
  Point product{detail::integer_of(x), detail::integer_of(y)};
  if (product.x == 0 && product.y == (spec().form == CurveForm::edwards ? 1 : 0)) {
    return {.infinity = true};
  }
  if (scalar < 0) return state_->negated(product);
  return product;
}

void Curve::mul_bytes(std::span<std::uint8_t> result, const Point& point, ByteSpan scalar) const {
  check_length("result", result.size(), 2 * byte_length());
  state_->check(point, "the point");
  const auto [x, y] = secret_multiple(*state_, point, limbs_of(scalar));
  detail::write_bytes(result.first(byte_length()), x);
  detail::write_bytes(result.last(byte_length()), y);
}

Point Curve::mul_vartime(const Point& point, const mpz_class& scalar) const {
  state_->check(point, "the point");
  return state_->sum_vartime({&point, 1}, {&scalar, 1});
}

Point Curve::msm(std::span<const Point> points, std::span<const mpz_class> scalars,
                 int threads) const {
  detail::checked_threads(threads);
  detail::curves::check_term_counts(points.size(), scalars.size());
  if (points.size() > kFewPoints) return prepare(points, threads).msm(scalars, threads);
  detail::check_items(points.size(), [&](std::size_t i) { state_->check(points[i], "the point"); });
  return state_->sum_vartime(points, scalars);
}

PreparedBases Curve::prepare(std::span<const Point> points, int threads) const {
  return PreparedBases(
      std::make_shared<PreparedBases::State>(state_, points, detail::checked_threads(threads)));
}

Signature Curve::ecdsa_sign(const mpz_class& secret, ByteSpan digest) const {
  return signature_of(sign(*state_, secret_limbs("secret", secret, order()), digest, std::nullopt));
}

Signature Curve::ecdsa_sign(const mpz_class& secret, ByteSpan digest,
                            const mpz_class& nonce) const {
  const Limbs key = secret_limbs("secret", secret, order());
  return signature_of(sign(*state_, key, digest, secret_limbs("nonce", nonce, order())));
}

void Curve::ecdsa_sign_bytes(std::span<std::uint8_t> signature, ByteSpan secret, ByteSpan digest,
                             ByteSpan nonce) const {
  const std::size_t length = order_byte_length();
  check_length("signature", signature.size(), 2 * length);
  check_length("secret", secret.size(), length);
  if (!nonce.empty()) check_length("nonce", nonce.size(), length);
  const auto [r, s] = sign(*state_, limbs_of(secret), digest,
                           nonce.empty() ? std::nullopt : std::optional(limbs_of(nonce)));
  detail::write_bytes(signature.first(length), r);
  detail::write_bytes(signature.last(length), s);
}

bool Curve::ecdsa_verify(const Point& public_key, ByteSpan digest,
                         const Signature& signature) const {
  return verify(*state_, public_key, digest, signature);
}

}  // namespace pmns
