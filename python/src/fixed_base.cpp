#include <nanobind/stl/string.h>

#include <pmns/fixed_base.hpp>

#include "python/src/field.hpp"

namespace pmns::python {
namespace {

// Nothing interrupts the clearing of a table, which takes up to half a second at this size.
constexpr std::int64_t kMaxTableBytes = std::int64_t{1} << 28;

struct FixedBaseObject {
  ElementObject base;
  std::int64_t exponent_bits;
  std::size_t room;
  FixedBase tables;
};

using ThisBase = const FixedBaseObject&;

void construct_base(FixedBaseObject* self, const FieldObject& field, Operand x, Index exponent_bits,
                    Index table_bytes) {
  const ElementObject base{FieldReference(field), element_of(field.field, x)};
  const std::int64_t bits = bounded(exponent_bits, "exponent_bits", 0, kMaxTableExponentBits);
  const auto room =
      static_cast<std::size_t>(bounded(table_bytes, "table_bytes", 0, kMaxTableBytes));
  new (self) FixedBaseObject{
      base, bits, room, released([&] { return FixedBase(field.field, base.value, bits, room); })};
}

// Any call may be the one that builds a table, so all release the GIL.
template <auto Raise, class Exponent = Index>
ElementObject fixed_power(ThisBase self, Exponent y) {
  const Integer exponent = integer(y, "the exponent");
  return computed(self.base.home, SIZE_MAX, [&](Element& r) { (self.tables.*Raise)(r, exponent); });
}

List<ElementObject> fixed_powers(ThisBase self, Indices exponent_list) {
  const Integers exponents = integers(exponent_list, "exponent");
  check_batch(exponents.size(), exponents.size() * element_bytes(self.tables.field()));
  std::vector<Element> powers(exponents.size());
  run_released([&] { self.tables.pow_batch(powers, exponents); });
  return to_python(self.base.home, std::move(powers));
}

}  // namespace

void bind_fixed_base(nb::module_& module) {
  immutable(
      nb::class_<FixedBaseObject>(module, "FixedBase", nb::is_final(),
                                  "Many powers of one base, from tables. g ** e is g.pow(e)."))
      .def("__init__", construct_base, "field"_a, "base"_a, "exponent_bits"_a,
           "table_bytes"_a = kDefaultTableBytes,
           "Build tables of at most table_bytes, for exponents of up to exponent_bits.\n\n"
           "Longer and negative exponents are right too, but slower.")
      .def("pow", fixed_power<&FixedBase::pow>, "exponent"_a,
           "Return base ** exponent, in constant time.")
      .def("__pow__", fixed_power<&FixedBase::pow, Argument<ExponentHint>>, nb::is_operator())
      .def("pow_batch", fixed_powers, "exponents"_a,
           "Return base ** e for each exponent, in constant time, on the field's threads.")
      .def("pow_vartime", fixed_power<&FixedBase::pow_vartime>, "exponent"_a,
           "Return the same faster, for a public exponent. The first call builds its table.")
      .def_prop_ro(
          "field",
          [](ThisBase self) {
            return nb::borrow<nb::typed<nb::object, FieldObject>>(self.base.home.owner);
          },
          "The field of the powers.")
      .def_ro("base", &FixedBaseObject::base, "The base.")
      .def_ro("exponent_bits", &FixedBaseObject::exponent_bits,
              "The length of exponent that the tables serve.")
      .def_ro("_room", &FixedBaseObject::room, "The table_bytes that were asked for.")
      .def_prop_ro(
          "table_bytes", [](ThisBase self) { return self.tables.table_bytes(); },
          "What the tables take once both are built.")
      .def("__repr__", [](ThisBase self) {
        return fmt::format("<pmns.FixedBase modulo {}: exponent_bits={}, table_bytes={}>",
                           abbreviated(self.tables.field().modulus()), self.exponent_bits,
                           self.tables.table_bytes());
      });
}

}  // namespace pmns::python
