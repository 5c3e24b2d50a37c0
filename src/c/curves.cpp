// The C interface of pmns::curves, which is built into that library.
#include <pmns/curves.h>

#include <pmns/curves.hpp>

#include "c/c_api.hpp"
#include "support/text.hpp"

struct pmns_curve {
  pmns::Curve value;
  std::string field = value.field();
  std::string msm_field = value.msm_field();
};

struct pmns_bases {
  pmns::PreparedBases value;
};

struct pmns_curve_map {
  pmns::CurveMap value;
};

namespace {

using namespace pmns;
using namespace pmns::detail;

Point c_point(const pmns_point* point) {
  if (required(point)->infinity != 0) return {.infinity = true};
  return {c_integer(point->x), c_integer(point->y)};
}

std::vector<Point> c_points(const pmns_point* first, size_t count) {
  std::vector<Point> points;
  points.reserve(count);
  for (const pmns_point& point : c_array(first, count)) points.push_back(c_point(&point));
  return points;
}

template <class Compute>
pmns_status give_point(pmns_point* r, Compute compute) {
  return guarded([&] {
    required(r);
    Point point = compute();
    assign(r->x, std::move(point.x));
    assign(r->y, std::move(point.y));
    r->infinity = point.infinity ? 1 : 0;
  });
}

void give_bytes(uint8_t* bytes, size_t* length, const std::vector<std::uint8_t>& found) {
  if (*required(length) < found.size())
    refuse("the result needs {} bytes, and has room for {}", found.size(), *length);
  std::ranges::copy(found, required(bytes));
  *length = found.size();
}

CurveSpec c_spec(const pmns_curve_spec& spec) {
  const CurveForm form =
      spec.form == nullptr ? CurveForm::weierstrass : parse_curve_form(spec.form);
  required(form == CurveForm::weierstrass ? spec.b : spec.d);
  const auto or_else = [](mpz_srcptr x, int absent) {
    return x == nullptr ? mpz_class(absent) : mpz_class(x);
  };
  return {.form = form,
          .p = c_integer(spec.p),
          .a = c_integer(spec.a),
          .b = or_else(spec.b, 0),
          .d = or_else(spec.d, 0),
          .generator = c_point(spec.generator),
          .order = c_integer(spec.order),
          .cofactor = or_else(spec.cofactor, 1)};
}

}  // namespace

void pmns_point_init(pmns_point* point) {
  if (point == nullptr) return;
  mpz_init(point->x);
  mpz_init(point->y);
  point->infinity = 1;
}

void pmns_point_clear(pmns_point* point) {
  if (point == nullptr) return;
  mpz_clear(point->x);
  mpz_clear(point->y);
}

pmns_status pmns_curve_named(pmns_curve** curve, const char* name) {
  return make_handle(curve, [&] { return Curve(required(name)); });
}

pmns_status pmns_curve_new(pmns_curve** curve, const pmns_curve_spec* spec,
                           const pmns_params* params) {
  return make_handle(curve, [&] {
    const CurveSpec given = c_spec(*required(spec));
    return params == nullptr ? Curve(given) : Curve(given, params->value);
  });
}

void pmns_curve_free(pmns_curve* curve) { delete curve; }

pmns_status pmns_curve_modulus(const pmns_curve* curve, mpz_t p) {
  return guarded([&] { assign(p, value(curve).spec().p); });
}

pmns_status pmns_curve_order(const pmns_curve* curve, mpz_t order) {
  return guarded([&] { assign(order, value(curve).order()); });
}

pmns_status pmns_curve_generator(const pmns_curve* curve, pmns_point* generator) {
  return give_point(generator, [&] { return value(curve).generator(); });
}

size_t pmns_curve_byte_length(const pmns_curve* curve) {
  return curve == nullptr ? 0 : curve->value.byte_length();
}

size_t pmns_curve_order_byte_length(const pmns_curve* curve) {
  return curve == nullptr ? 0 : curve->value.order_byte_length();
}

const char* pmns_curve_field(const pmns_curve* curve) {
  return curve == nullptr ? nullptr : curve->field.c_str();
}

const char* pmns_curve_msm_field(const pmns_curve* curve) {
  return curve == nullptr ? nullptr : curve->msm_field.c_str();
}

pmns_status pmns_curve_contains(const pmns_curve* curve, int* contains, const pmns_point* point) {
  return guarded([&] { *required(contains) = value(curve).contains(c_point(point)) ? 1 : 0; });
}

pmns_status pmns_curve_add(const pmns_curve* curve, pmns_point* r, const pmns_point* a,
                           const pmns_point* b) {
  return give_point(r, [&] { return value(curve).add(c_point(a), c_point(b)); });
}

pmns_status pmns_curve_neg(const pmns_curve* curve, pmns_point* r, const pmns_point* point) {
  return give_point(r, [&] { return value(curve).neg(c_point(point)); });
}

pmns_status pmns_curve_mul(const pmns_curve* curve, pmns_point* r, const pmns_point* point,
                           const mpz_t scalar) {
  return give_point(r, [&] { return value(curve).mul(c_point(point), c_integer(scalar)); });
}

pmns_status pmns_curve_mul_bytes(const pmns_curve* curve, uint8_t* result, size_t length,
                                 const pmns_point* point, const uint8_t* scalar,
                                 size_t scalar_length) {
  return guarded([&] {
    value(curve).mul_bytes(c_array(result, length), c_point(point), c_array(scalar, scalar_length));
  });
}

pmns_status pmns_curve_mul_vartime(const pmns_curve* curve, pmns_point* r, const pmns_point* point,
                                   const mpz_t scalar) {
  return give_point(r, [&] { return value(curve).mul_vartime(c_point(point), c_integer(scalar)); });
}

pmns_status pmns_curve_msm(const pmns_curve* curve, pmns_point* r, const pmns_point* points,
                           const mpz_srcptr* scalars, size_t count, int threads) {
  return give_point(r, [&] {
    return value(curve).msm(c_points(points, count), c_integers(scalars, count), threads);
  });
}

pmns_status pmns_curve_prepare(pmns_bases** bases, const pmns_curve* curve,
                               const pmns_point* points, size_t count, int threads) {
  return make_handle(bases, [&] { return value(curve).prepare(c_points(points, count), threads); });
}

void pmns_bases_free(pmns_bases* bases) { delete bases; }

size_t pmns_bases_size(const pmns_bases* bases) {
  return bases == nullptr ? 0 : bases->value.size();
}

pmns_status pmns_bases_msm(const pmns_bases* bases, pmns_point* r, const mpz_srcptr* scalars,
                           size_t count, int threads) {
  return give_point(r, [&] { return value(bases).msm(c_integers(scalars, count), threads); });
}

pmns_status pmns_ecdsa_sign(const pmns_curve* curve, mpz_t r, mpz_t s, const mpz_t secret,
                            const uint8_t* digest, size_t digest_length, mpz_srcptr nonce) {
  return guarded([&] {
    required(r);
    required(s);
    const auto bytes = c_array(digest, digest_length);
    const Signature signature =
        nonce == nullptr ? value(curve).ecdsa_sign(c_integer(secret), bytes)
                         : value(curve).ecdsa_sign(c_integer(secret), bytes, c_integer(nonce));
    assign(r, signature.r);
    assign(s, signature.s);
  });
}

pmns_status pmns_ecdsa_sign_bytes(const pmns_curve* curve, uint8_t* signature,
                                  const uint8_t* secret, size_t length, const uint8_t* digest,
                                  size_t digest_length, const uint8_t* nonce) {
  return guarded([&] {
    value(curve).ecdsa_sign_bytes(c_array(signature, 2 * length), c_array(secret, length),
                                  c_array(digest, digest_length),
                                  c_array(nonce, nonce == nullptr ? 0 : length));
  });
}

pmns_status pmns_ecdsa_verify(const pmns_curve* curve, int* valid, const pmns_point* public_key,
                              const uint8_t* digest, size_t digest_length, const mpz_t r,
                              const mpz_t s) {
  return guarded([&] {
    *required(valid) = 0;
    *valid = value(curve).ecdsa_verify(c_point(public_key), c_array(digest, digest_length),
                                       {c_integer(r), c_integer(s)})
                 ? 1
                 : 0;
  });
}

pmns_status pmns_curve_encode(const pmns_curve* curve, uint8_t* bytes, size_t* length,
                              const pmns_point* point, int compressed) {
  return guarded(
      [&] { give_bytes(bytes, length, value(curve).encode(c_point(point), compressed != 0)); });
}

pmns_status pmns_curve_decode(const pmns_curve* curve, pmns_point* r, const uint8_t* bytes,
                              size_t length) {
  return give_point(r, [&] { return value(curve).decode(c_array(bytes, length)); });
}

pmns_status pmns_signature_to_der(uint8_t* der, size_t* length, const mpz_t r, const mpz_t s) {
  return guarded([&] { give_bytes(der, length, to_der({c_integer(r), c_integer(s)})); });
}

pmns_status pmns_signature_from_der(mpz_t r, mpz_t s, const uint8_t* der, size_t length) {
  return guarded([&] {
    const Signature signature = signature_from_der(c_array(der, length));
    required(s);
    assign(r, signature.r);
    assign(s, signature.s);
  });
}

pmns_status pmns_eddsa_public(const pmns_curve* curve, uint8_t* public_key, const uint8_t* seed,
                              size_t seed_length) {
  return guarded([&] {
    std::ranges::copy(value(curve).eddsa_public(c_array(seed, seed_length)), required(public_key));
  });
}

pmns_status pmns_eddsa_sign(const pmns_curve* curve, uint8_t* signature, const uint8_t* seed,
                            size_t seed_length, const uint8_t* message, size_t message_length) {
  return guarded([&] {
    std::ranges::copy(
        value(curve).eddsa_sign(c_array(seed, seed_length), c_array(message, message_length)),
        required(signature));
  });
}

pmns_status pmns_eddsa_verify(const pmns_curve* curve, int* valid, const uint8_t* public_key,
                              size_t key_length, const uint8_t* message, size_t message_length,
                              const uint8_t* signature, size_t signature_length) {
  return guarded([&] {
    *required(valid) = 0;
    *valid = static_cast<int>(value(curve).eddsa_verify(c_array(public_key, key_length),
                                                        c_array(message, message_length),
                                                        c_array(signature, signature_length)));
  });
}

pmns_status pmns_curve_map_new(pmns_curve_map** map, const pmns_curve* source, const char* form) {
  return make_handle(map,
                     [&] { return CurveMap(value(source), parse_curve_form(required(form))); });
}

void pmns_curve_map_free(pmns_curve_map* map) { delete map; }

pmns_status pmns_curve_map_target(pmns_curve** target, const pmns_curve_map* map) {
  return make_handle(target, [&] { return value(map).target(); });
}

pmns_status pmns_curve_map_forward(const pmns_curve_map* map, pmns_point* r,
                                   const pmns_point* point) {
  return give_point(r, [&] { return value(map).forward(c_point(point)); });
}

pmns_status pmns_curve_map_backward(const pmns_curve_map* map, pmns_point* r,
                                    const pmns_point* point) {
  return give_point(r, [&] { return value(map).backward(c_point(point)); });
}
