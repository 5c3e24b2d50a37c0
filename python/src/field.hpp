// What Python's Field and Element hold.
#pragma once
#include <optional>
#include <pmns/field.hpp>

#include "python/src/integers.hpp"

namespace pmns::python {

struct FieldObject {
  Field field;
  std::optional<Parameters> parameters;
  FieldOptions options;  ///< as they were asked for, which is how another machine must ask
};

/// A field together with the Python object that keeps it alive.
struct FieldReference {
  explicit FieldReference(const FieldObject& object)
      : field(&object.field), owner(nb::find(object)) {}
  const Field* field;
  nb::object owner;
};

/// Immutable, so that other threads may read it while the GIL is released.
struct ElementObject {
  FieldReference home;
  Element value;
};

inline const ElementObject* as_element(nb::handle object) {
  return nb::isinstance<ElementObject>(object) ? &nb::cast<const ElementObject&>(object) : nullptr;
}

/// For an operator, which leaves any other operand, a NumPy array included, its own turn.
struct ExponentHint : IndexHint {
  static bool accepts(nb::handle x) {
    return PyIndex_Check(x.ptr()) != 0 && PySequence_Check(x.ptr()) == 0;
  }
};

struct OperandHint {
  static constexpr auto kName =
      nb::detail::const_name<ElementObject>() + nb::detail::const_name(" | ") + IndexHint::kName;
};
struct OperandsHint {
  static constexpr auto kName = nb::detail::const_name("collections.abc.Iterable[") +
                                OperandHint::kName + nb::detail::const_name("]");
};
using Operand = Argument<OperandHint>;
using Operands = Argument<OperandsHint>;

/// An integer, or an element of any field that has the same modulus, as an element of this one.
Element element_of(const Field& field, nb::handle object);

/// The element that compute(r) writes, in about `products` multiplications.
template <class Compute>
ElementObject computed(const FieldReference& home, std::size_t products, Compute compute) {
  return {home, released(home.field->modulus(), products, [&] {
            Element r;
            compute(r);
            return r;
          })};
}

inline List<ElementObject> to_python(const FieldReference& home, std::vector<Element>&& values) {
  return list_of(values, [&](Element& value) { return ElementObject{home, std::move(value)}; });
}

/// An element takes up to about four times its value's bytes, and at least a cache line.
inline std::size_t element_bytes(const Field& field) { return 4 * field.byte_length() + 64; }

/// An object that cannot change is its own copy. One made by a pickle could lose its system.
template <class T>
nb::class_<T> immutable(nb::class_<T> type) {
  using Same = nb::typed<nb::object, T>;
  return type.def("__copy__", [](nb::handle_t<T> self) { return nb::borrow<Same>(self); })
      .def("__deepcopy__", [](nb::handle_t<T> self, nb::handle) { return nb::borrow<Same>(self); });
}

/// Counts the inverse that a negative exponent needs as a power.
inline std::size_t products_of_power(const Field& field, const mpz_class& exponent) {
  return 64 + bits_of(exponent) + (exponent < 0 ? bits_of(field.modulus()) : 0);
}

}  // namespace pmns::python
