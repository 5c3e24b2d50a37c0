#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <limits>
#include <pmns/error.hpp>

#include "python/src/field.hpp"

namespace pmns::python {
namespace {

using Self = const ElementObject&;

struct OtherHint : OperandHint {
  static bool accepts(nb::handle x) {
    return nb::isinstance<ElementObject>(x) || ExponentHint::accepts(x);
  }
};
using Other = Argument<OtherHint>;

ByteString encoding_of(Self self) {
  ByteString bytes(self.home.field->byte_length());
  self.home.field->to_bytes(bytes, self.value);
  return bytes;
}

Integer value_of(Self self) { return self.home.field->to_integer(self.value); }

// The other operand in the field of `self`. It is converted into `spare` only if it must be.
const Element& operand(Self self, nb::handle other, Element& spare) {
  const ElementObject* element = as_element(other);
  if (element != nullptr && element->home.field == self.home.field) return element->value;
  return spare = element_of(*self.home.field, other);
}

template <auto Operation, bool kReflected = false>
ElementObject binary(Self self, Other other) {
  Element spare;
  const Element& b = operand(self, other, spare);
  ElementObject r{self.home, {}};
  (self.home.field->*Operation)(r.value, kReflected ? b : self.value, kReflected ? self.value : b);
  return r;
}

// An int of a few digits is nearly always a literal, so it is taken to be public. 0 and 1 are not,
// since a secret bit is often one.
std::optional<std::int64_t> small_int(nb::handle x) {
  if (!PyLong_CheckExact(x.ptr())) return std::nullopt;
  int overflow = 0;
  const long k = PyLong_AsLongAndOverflow(x.ptr(), &overflow);
  return overflow == 0 && k > -(1 << 20) && k < 1 << 20 && (k < 0 || k > 1) ? std::optional(k)
                                                                            : std::nullopt;
}

ElementObject product(Self self, Other other) {
  const auto k = small_int(other);
  if (!k) return binary<&Field::mul>(self, other);
  ElementObject r{self.home, {}};
  self.home.field->mul_int(r.value, self.value, *k);
  return r;
}

template <auto Operation>
ElementObject unary(Self self) {
  ElementObject r{self.home, {}};
  (self.home.field->*Operation)(r.value, self.value);
  return r;
}

template <auto Invert>
ElementObject inverted(const FieldReference& home, const Element& a) {
  try {
    return computed(home, bits_of(home.field->modulus()),
                    [&](Element& r) { (home.field->*Invert)(r, a); });
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ZeroDivisionError, error.what());
    throw nb::python_error();
  }
}

template <auto Invert>
ElementObject inverse(Self self) {
  return inverted<Invert>(self.home, self.value);
}

template <bool kReflected>
ElementObject quotient(Self self, Other other) {
  Element spare;
  const Element& b = operand(self, other, spare);
  ElementObject r = !kReflected && small_int(other)
                        ? inverted<&Field::inverse_vartime>(self.home, b)
                        : inverted<&Field::inverse>(self.home, kReflected ? self.value : b);
  self.home.field->mul(r.value, r.value, kReflected ? b : self.value);
  return r;
}

template <auto Raise, class Exponent = Index>
ElementObject power(Self self, Exponent y) {
  const Field& field = *self.home.field;
  const Integer exponent = integer(y, "the exponent");
  return computed(self.home, products_of_power(field, exponent),
                  [&](Element& r) { (field.*Raise)(r, self.value, exponent); });
}

ElementObject operator_power(Self self, Argument<ExponentHint> exponent) {
  const auto k = small_int(exponent);
  if (k == 2) return unary<&Field::sqr>(self);
  return k ? power<&Field::pow_vartime>(self, exponent) : power<&Field::pow>(self, exponent);
}

template <auto Symbol>
int jacobi(Self self) {
  const Field& field = *self.home.field;
  return released(field.modulus(), 32, [&] { return (field.*Symbol)(self.value); });
}

std::optional<ElementObject> square_root(Self self) {
  bool found = false;
  ElementObject root = computed(self.home, bits_of(self.home.field->modulus()),
                                [&](Element& r) { found = self.home.field->sqrt(r, self.value); });
  return found ? std::optional(std::move(root)) : std::nullopt;
}

ElementObject sqr_repeated(Self self, Index count_argument) {
  const std::int64_t count =
      bounded(count_argument, "the count of squares", 0, std::numeric_limits<std::int64_t>::max());
  return computed(self.home, static_cast<std::size_t>(count),
                  [&](Element& r) { self.home.field->sqr_repeated(r, self.value, count); });
}

bool equal(Self self, Other other) {
  const Field& field = *self.home.field;
  const ElementObject* element = as_element(other);
  if (element != nullptr && element->home.field->modulus() != field.modulus()) return false;
  Element spare;
  return field.equal(self.value, operand(self, other, spare));
}

}  // namespace

Element element_of(const Field& field, nb::handle object) {
  if (const ElementObject* element = as_element(object)) {
    const Field& home = *element->home.field;
    if (&home == &field) return element->value;
    if (home.modulus() == field.modulus()) return field.from_bytes(encoding_of(*element));
    throw Error(fmt::format("the elements have different moduli: {} and {}",
                            abbreviated(field.modulus()), abbreviated(home.modulus())));
  }
  const Integer x = integer(object, "the value of an element");
  const auto convert = [&] { return field.from_integer(x); };
  return bits_of(x) > kMaxPowmodBits ? released(convert) : convert();
}

void bind_element(nb::module_& module) {
  const nb::is_operator op;
  immutable(nb::class_<ElementObject>(
                module, "Element", nb::is_final(),
                "An immutable value of a Field, with the operators + - * / ** and ==.\n\n"
                "The other operand may be an integer. The operators take constant time, but a\n"
                "factor, divisor or exponent that is an int below 2**20 in size, other than 0 and\n"
                "1, is public. Write a secret one as x * F(k) or x.pow(k).\n"
                "int() gives the value in range(modulus), and str() its decimal digits."))
      .def_prop_ro(
          "field",
          [](Self self) { return nb::borrow<nb::typed<nb::object, FieldObject>>(self.home.owner); },
          "The field that made this element.")
      .def("__add__", binary<&Field::add>, op)
      .def("__radd__", binary<&Field::add>, op)
      .def("__sub__", binary<&Field::sub>, op)
      .def("__rsub__", binary<&Field::sub, true>, op)
      .def("__mul__", product, op)
      .def("__rmul__", product, op)
      .def("__truediv__", quotient<false>, op)
      .def("__rtruediv__", quotient<true>, op)
      .def("__pow__", operator_power, op)
      .def("__neg__", unary<&Field::neg>)
      .def("__pos__", [](Self self) { return self; })
      .def("__eq__", equal, op, nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__",
           [](Self) -> Py_ssize_t {
             throw nb::type_error(
                 "an Element is unhashable, since it equals every integer of its class: use "
                 "int(x) as a key");
           })
      .def(
          "_sympy_",
          [](Self) {
            const nb::object error = nb::module_::import_("sympy").attr("SympifyError");
            PyErr_SetString(error.ptr(), "a pmns.Element is no integer: use int(x)");
            throw nb::python_error();
          },
          "Keep SymPy from taking this for an integer, as it does anything with __int__.")
      .def("__bool__", [](Self self) { return !self.home.field->is_zero(self.value); })
      .def("__int__", [](Self self) { return to_python(value_of(self)); })
      .def("__str__", [](Self self) { return value_of(self).get_str(); })
      .def("__repr__",
           [](Self self) {
             return fmt::format("<pmns.Element {} modulo {}>", abbreviated(value_of(self)),
                                abbreviated(self.home.field->modulus()));
           })
      .def("sqr", unary<&Field::sqr>, "Return the square, faster than a product.")
      .def("reduce", unary<&Field::reduce>,
           "Return the same value, reduced: quicker as a factor, after a long sum.")
      .def("sqr_repeated", sqr_repeated, "count"_a, "Return self ** (2 ** count).")
      .def(
          "is_zero", [](Self self) { return self.home.field->is_zero(self.value); },
          "Return whether this is 0.")
      .def("jacobi", jacobi<&Field::jacobi>,
           "Return the Jacobi symbol, in constant time. Needs an odd modulus.")
      .def("jacobi_vartime", jacobi<&Field::jacobi_vartime>,
           "Return the same faster, for a public element.")
      .def("sqrt", square_root,
           "Return the smaller square root, or None if there is none. Needs a prime modulus.")
      .def("pow", power<&Field::pow>, "exponent"_a,
           "Return self ** exponent, in constant time for any exponent.")
      .def("pow_vartime", power<&Field::pow_vartime>, "exponent"_a,
           "Return self ** exponent, faster, for a public exponent.")
      .def("inverse", inverse<&Field::inverse>,
           "Return 1 / self in constant time, or raise ZeroDivisionError.")
      .def("inverse_vartime", inverse<&Field::inverse_vartime>,
           "Return 1 / self faster, for a public element.")
      .def(
          "to_bytes",
          [](Self self) {
            const auto bytes = encoding_of(self);
            return nb::bytes(bytes.data(), bytes.size());
          },
          "Return the value as field.byte_length big-endian bytes, in constant time.")
      .def(
          "coefficients",
          [](Self self) { return to_python(self.home.field->coefficients(self.value)); },
          "Return the stored polynomial A, with A(gamma) = self * phi. Needs a PMNS.");
}

}  // namespace pmns::python
