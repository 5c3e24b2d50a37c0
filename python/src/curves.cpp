#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <pmns/curves.hpp>

#include "python/src/integers.hpp"

namespace pmns::python {
namespace {

struct PointHint {
  static constexpr auto kName =
      nb::detail::const_name("collections.abc.Sequence[typing.SupportsIndex] | None");
};
struct PointsHint {
  static constexpr auto kName = nb::detail::const_name(
      "collections.abc.Iterable[collections.abc.Sequence[typing.SupportsIndex] | None]");
};
struct PairHint {
  static constexpr auto kName =
      nb::detail::const_name("collections.abc.Sequence[typing.SupportsIndex]");
};
using Affine = Argument<PointHint>;
using Affines = Argument<PointsHint>;
using IntPair = nb::typed<nb::tuple, int, int>;
using Result = std::optional<IntPair>;

// `what` names the pair, `shape` says what it should be, and `part` names either half.
std::pair<mpz_class, mpz_class> pair_of(nb::handle object, std::string_view what,
                                        std::string_view shape, std::string_view part) {
  if (PySequence_Check(object.ptr()) == 0 || nb::isinstance<nb::str>(object) ||
      BytesHint::accepts(object)) {
    refuse_type(what, shape, object);
  }
  if (const std::size_t length = nb::len(object); length != 2) {
    throw Error(fmt::format("{} must be {}, not {} values", what, shape, length));
  }
  return {integer(nb::object(object[0]), part), integer(nb::object(object[1]), part)};
}

Point point_of(nb::handle object, std::string_view what = "a point") {
  if (object.is_none()) return {.infinity = true};
  auto [x, y] = pair_of(object, what, "a pair (x, y) or None", "a coordinate");
  return {std::move(x), std::move(y)};
}

std::vector<Point> points_of(nb::handle iterable) {
  std::vector<Point> points;
  each_item(iterable, "the point list", [&](nb::handle item) {
    const Point& point = points.emplace_back(point_of(item, "each point"));
    return (bits_of(point.x) + bits_of(point.y)) / 8;
  });
  return points;
}

IntPair tuple_of(const mpz_class& a, const mpz_class& b) {
  return IntPair(nb::make_tuple(to_python(a), to_python(b)));
}

Result result_of(const Point& point) {
  if (point.infinity) return std::nullopt;
  return tuple_of(point.x, point.y);
}

void define(Curve* self, Index p, Index a, std::optional<Index> b, std::optional<Index> d,
            Affine generator, Index order, Index cofactor, const Parameters* parameters,
            std::optional<std::string_view> name) {
  const CurveForm form = name ? parse_curve_form(*name)
                         : b  ? CurveForm::weierstrass
                              : CurveForm::edwards;
  if (b.has_value() == d.has_value() || b.has_value() != (form == CurveForm::weierstrass)) {
    throw Error(
        "give b for a Weierstrass curve or d for an Edwards curve or a quartic, and not both");
  }
  const CurveSpec spec{.form = form,
                       .p = integer(p, "p"),
                       .a = integer(a, "a"),
                       .b = b ? integer(*b, "b") : Integer(),
                       .d = d ? integer(*d, "d") : Integer(),
                       .generator = point_of(generator, "the generator"),
                       .order = integer(order, "the order"),
                       .cofactor = integer(cofactor, "the cofactor")};
  new (self) Curve(released([&] { return parameters ? Curve(spec, *parameters) : Curve(spec); }));
}

template <auto Multiply>
Result multiple(const Curve& self, Affine point, Index scalar) {
  const Point base = point_of(point);
  const Integer k = integer(scalar, "the scalar");
  return result_of(released([&] { return (self.*Multiply)(base, k); }));
}

template <mpz_class CurveSpec::*Member>
nb::int_ constant(const Curve& self) {
  return to_python(self.spec().*Member);
}

template <mpz_class CurveSpec::*Member>
std::optional<nb::int_> coefficient(const Curve& self) {
  if ((self.spec().form == CurveForm::weierstrass) != (Member == &CurveSpec::b))
    return std::nullopt;
  return constant<Member>(self);
}

Signature signature_of(nb::handle pair) {
  auto [r, s] = pair_of(pair, "the signature", "a pair (r, s)", "r and s each");
  return {std::move(r), std::move(s)};
}

nb::bytes to_bytes(std::span<const std::uint8_t> bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

void bind_encodings(nb::module_& module, nb::class_<Curve>& type) {
  using Self = const Curve&;
  module.def(
      "signature_to_der",
      [](Argument<PairHint> pair) { return to_bytes(to_der(signature_of(pair))); }, "signature"_a,
      "Return ECDSA's (r, s) in DER.");
  module.def(
      "signature_from_der",
      [](BytesLike der) {
        const auto [r, s] = signature_from_der(bytes_of(der));
        return tuple_of(r, s);
      },
      "der"_a, "Return ECDSA's (r, s) from DER.");
  type.def(
          "encode",
          [](Self self, Affine point, bool compressed) {
            return to_bytes(self.encode(point_of(point), compressed));
          },
          "point"_a.none(), "compressed"_a = true,
          "The point as in SEC 1, or for an Edwards curve RFC 8032.")
      .def(
          "decode",
          [](Self self, BytesLike data) {
            const auto bytes = bytes_of(data);
            return result_of(released([&] { return self.decode(bytes); }));
          },
          "data"_a, "The point of that encoding, compressed or not.")
      .def(
          "ecdsa_verify_der",
          [](Self self, Affine point, BytesLike digest, BytesLike der) {
            const Point key = point_of(point, "the public key");
            const auto hash = bytes_of(digest), bytes = bytes_of(der);
            return released([&] { return self.ecdsa_verify_der(key, hash, bytes); });
          },
          "public"_a.none(), "digest"_a, "der"_a,
          "Whether these bytes are DER, and a valid signature.")
      .def(
          "eddsa_public",
          [](Self self, BytesLike seed) {
            const auto secret = bytes_of(seed);
            return to_bytes(released([&] { return self.eddsa_public(secret); }));
          },
          "seed"_a, "Ed25519's public key for a secret seed of 32 bytes.")
      .def(
          "eddsa_sign",
          [](Self self, BytesLike seed, BytesLike message) {
            const auto secret = bytes_of(seed), text = bytes_of(message);
            return to_bytes(released([&] { return self.eddsa_sign(secret, text); }));
          },
          "seed"_a, "message"_a, "Ed25519's signature, of 64 bytes.")
      .def(
          "eddsa_verify",
          [](Self self, BytesLike public_key, BytesLike message, BytesLike signature) {
            const auto key = bytes_of(public_key), text = bytes_of(message),
                       bytes = bytes_of(signature);
            return released([&] { return self.eddsa_verify(key, text, bytes); });
          },
          "public"_a, "message"_a, "signature"_a,
          "Whether Ed25519's signature is valid for this key.");
}

template <auto Carry>
Result carried(const CurveMap& self, Affine point) {
  return result_of((self.*Carry)(point_of(point)));
}

void bind_map(nb::module_& module) {
  nb::class_<CurveMap>(module, "CurveMap", nb::is_final(),
                       "A curve in another form, and the map between them.")
      .def(
          "__init__",
          [](CurveMap* self, const Curve& source, std::string_view form) {
            new (self) CurveMap(released([&] { return CurveMap(source, parse_curve_form(form)); }));
          },
          "source"_a, "form"_a, "Raises Error if the curve has no such form over its field.")
      .def_prop_ro(
          "target", [](const CurveMap& self) { return self.target(); }, "The curve in that form.")
      .def("forward", carried<&CurveMap::forward>, "point"_a.none(),
           "The target's point for one of the source's.")
      .def("backward", carried<&CurveMap::backward>, "point"_a.none(), "The reverse.");
}

void bind_bases(nb::module_& module) {
  nb::class_<PreparedBases>(module, "PreparedBases", nb::is_final(),
                            "Points that Curve.prepare has checked and converted, for many sums.")
      .def(
          "msm",
          [](const PreparedBases& self, Indices list, Index thread_argument) {
            const int threads = thread_count(thread_argument);
            const auto scalars = integers(list, "scalar");
            return result_of(released([&] { return self.msm(scalars, threads); }));
          },
          "scalars"_a, "threads"_a = 1,
          "The sum of each scalar times its point. Not constant time.")
      .def("__len__", &PreparedBases::size)
      .def("__repr__", [](const PreparedBases& self) {
        return fmt::format("<pmns.PreparedBases of {} points>", self.size());
      });
}

}  // namespace

void bind_curves(nb::module_& module) {
  using Self = const Curve&;
  module.def("curve_names", &curve_names, "The names that Curve takes.");
  bind_bases(module);
  nb::class_<Curve> type(module, "Curve", nb::is_final(),
                         "An elliptic curve. A point is (x, y), and infinity is None.\n\n"
                         "This is research code with no audit.");
  type.def(nb::init<std::string_view>(), "name"_a, "Make one of curve_names().")
      .def("__init__", define, nb::kw_only(), "p"_a, "a"_a, "b"_a = nb::none(), "d"_a = nb::none(),
           "generator"_a.none(), "order"_a, "cofactor"_a = 1, "parameters"_a = nb::none(),
           "form"_a = nb::none(),
           "Define y^2 = x^3 + ax + b, or ax^2 + y^2 = 1 + dx^2y^2, modulo p.\n\n"
           "With form='jacobi_quartic' it is y^2 = dx^4 + 2ax^2 + 1.")
      .def_prop_ro(
          "form", [](Self self) { return to_string(self.spec().form); },
          "One of 'weierstrass', 'edwards' and 'jacobi_quartic'.")
      .def_prop_ro("p", constant<&CurveSpec::p>, "The prime of the coordinates.")
      .def_prop_ro("a", constant<&CurveSpec::a>, "The coefficient a.")
      .def_prop_ro("b", coefficient<&CurveSpec::b>, "The coefficient b of a Weierstrass curve.")
      .def_prop_ro("d", coefficient<&CurveSpec::d>,
                   "The coefficient d of an Edwards curve or a quartic.")
      .def_prop_ro(
          "generator", [](Self self) { return tuple_of(self.generator().x, self.generator().y); },
          "The base point.")
      .def_prop_ro("order", constant<&CurveSpec::order>, "The prime order of the generator.")
      .def_prop_ro("cofactor", constant<&CurveSpec::cofactor>,
                   "The count of points over the order.")
      .def_prop_ro("field", &Curve::field, "The arithmetic that works on single points.")
      .def_prop_ro("msm_field", &Curve::msm_field, "The arithmetic that adds the buckets of msm.")
      .def_prop_ro("parameters", &Curve::parameters, "The PMNS of the field, if it is one.")
      .def(
          "contains", [](Self self, Affine point) { return self.contains(point_of(point)); },
          "point"_a.none(), "Whether the other methods take this point.")
      .def(
          "add",
          [](Self self, Affine p, Affine q) {
            return result_of(self.add(point_of(p), point_of(q)));
          },
          "p"_a.none(), "q"_a.none(), "The sum of two points.")
      .def(
          "neg", [](Self self, Affine point) { return result_of(self.neg(point_of(point))); },
          "point"_a.none(), "The opposite point.")
      .def("mul", multiple<&Curve::mul>, "point"_a.none(), "scalar"_a,
           "Any multiple of a point, by steps that do not depend on the scalar.")
      .def("mul_vartime", multiple<&Curve::mul_vartime>, "point"_a.none(), "scalar"_a,
           "The same for a public scalar, and faster.")
      .def(
          "msm",
          [](Self self, Affines point_list, Indices scalar_list, Index thread_argument) {
            const int threads = thread_count(thread_argument);
            const auto points = points_of(point_list);
            const auto scalars = integers(scalar_list, "scalar");
            return result_of(released([&] { return self.msm(points, scalars, threads); }));
          },
          "points"_a, "scalars"_a, "threads"_a = 1,
          "The sum of each scalar times its point. Not constant time.")
      .def(
          "prepare",
          [](Self self, Affines list, Index thread_argument) {
            const int threads = thread_count(thread_argument);
            const auto points = points_of(list);
            return released([&] { return self.prepare(points, threads); });
          },
          "points"_a, "threads"_a = 1, "Check and convert points once, for many sums.")
      .def(
          "ecdsa_sign",
          [](Self self, Index secret, BytesLike digest, std::optional<Index> nonce) {
            const Integer key = integer(secret, "the secret");
            const auto k = nonce ? std::optional(integer(*nonce, "the nonce")) : std::nullopt;
            const auto bytes = bytes_of(digest);
            const Signature signature = released(
                [&] { return k ? self.ecdsa_sign(key, bytes, *k) : self.ecdsa_sign(key, bytes); });
            return tuple_of(signature.r, signature.s);
          },
          "secret"_a, "digest"_a, "nonce"_a = nb::none(),
          "Sign a digest, and return (r, s). By default the operating system draws the nonce.")
      .def(
          "ecdsa_verify",
          [](Self self, Affine point, BytesLike digest, Argument<PairHint> pair) {
            const Point key = point_of(point, "the public key");
            const Signature signature = signature_of(pair);
            const auto bytes = bytes_of(digest);
            return released([&] { return self.ecdsa_verify(key, bytes, signature); });
          },
          "public"_a.none(), "digest"_a, "signature"_a, "Whether (r, s) is valid for this key.")
      .def("__repr__", [](Self self) {
        return fmt::format("<pmns.Curve, {} over {} bits>", to_string(self.spec().form),
                           bits_of(self.spec().p));
      });
  bind_encodings(module, type);
  bind_map(module);
}

}  // namespace pmns::python
