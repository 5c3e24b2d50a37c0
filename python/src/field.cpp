#include "python/src/field.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <pmns/error.hpp>
#include <pmns/watch.hpp>

namespace pmns::python {
namespace {

using ThisField = const FieldObject&;
using Elements = std::vector<Element>;

struct DefinitionHint {
  static constexpr auto kName =
      nb::detail::const_name<Parameters>() + nb::detail::const_name(" | ") + IndexHint::kName;
};

void construct_field(FieldObject* self, Argument<DefinitionHint> definition, Index threads,
                     const std::string& method, const std::string& scheduler,
                     const std::string& isa) {
  const FieldOptions options{thread_count(threads), parse_scheduler(scheduler), parse_isa(isa),
                             parse_method(method)};
  if (nb::isinstance<Parameters>(definition)) {
    const auto& parameters = nb::cast<const Parameters&>(definition.object);
    new (self)
        FieldObject{released([&] { return Field(parameters, options); }), parameters, options};
  } else {
    const mpz_class modulus = integer(definition, "the modulus", kMaxFieldBits);
    new (self) FieldObject{released(modulus, 64, [&] { return Field(modulus, options); }),
                           std::nullopt, options};
  }
}

// The integers among the items are converted last, without the GIL if they are many.
Elements elements_of(const Field& field, nb::handle iterable) {
  Elements elements;
  Integers values;
  std::vector<std::size_t> places;
  std::size_t products = 0;
  each_item(iterable, "the element list", [&](nb::handle item) {
    if (as_element(item) != nullptr) {
      elements.push_back(element_of(field, item));
      return element_bytes(field);
    }
    const std::size_t bits = bits_of(values.emplace_back(integer(item, "the value of an element")));
    products += 1 + bits / bits_of(field.modulus());
    places.push_back(elements.size());
    elements.emplace_back();
    return element_bytes(field) + bits / 8;
  });
  return released(field.modulus(), products, [&] {
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (Watch* watch = Watch::current) watch->check();
      elements[places[i]] = field.from_integer(values[i]);
    }
    return std::move(elements);
  });
}

// Takes the two iterables a piece at a time, so that its memory does not grow with them.
ElementObject dot(ThisField self, Operands a, Operands b) {
  constexpr std::size_t kPiece = 256;
  const Field& field = self.field;
  struct Side {
    nb::iterator next;
    Elements piece{};
    std::size_t length = 0;
  };
  const auto start = [](nb::handle list) {
    if (!nb::isinstance<nb::iterable>(list)) refuse_type("the element list", "an iterable", list);
    return Side{nb::iter(list)};
  };
  Side sides[] = {start(a), start(b)};
  Element total, part;
  for (bool first = true; first || sides[0].piece.size() == kPiece; first = false) {
    check_signals();
    for (Side& side : sides) {
      std::size_t count = 0;
      for (; count < kPiece && side.next != nb::iterator::sentinel(); ++count, ++side.next) {
        const ElementObject* own = as_element(*side.next);
        if (count == side.piece.size()) side.piece.emplace_back();
        if (own != nullptr && own->home.field == &field) {
          side.piece[count] = own->value;
        } else {
          side.piece[count] = element_of(field, *side.next);
        }
      }
      side.piece.resize(count);
      side.length += count;
    }
    if (sides[0].length != sides[1].length) {
      throw Error(fmt::format("the lists differ in length: the {} has only {} items",
                              sides[0].length < sides[1].length ? "first" : "second",
                              std::min(sides[0].length, sides[1].length)));
    }
    released(field.modulus(), sides[0].piece.size() / 4, [&] {
      field.dot(first ? total : part, sides[0].piece, sides[1].piece);
      if (!first) field.add(total, total, part);
      return 0;
    });
  }
  return {FieldReference(self), std::move(total)};
}

// Text, bytes and an array of no dimensions claim to be iterable, but none means a list.
struct ListHint : OperandsHint {
  static bool accepts(nb::handle x) {
    return !PyLong_Check(x.ptr()) && !PyUnicode_Check(x.ptr()) && !BytesHint::accepts(x) &&
           nb::isinstance<nb::iterable>(x) &&
           !nb::getattr(x, "ndim", nb::none()).equal(nb::int_(0));
  }
};

// batch(values) works in place.
template <class Batch>
List<ElementObject> in_batch(ThisField self, nb::handle iterable, Batch batch) {
  Elements values = elements_of(self.field, iterable);
  run_released([&] { batch(values); });
  return to_python(FieldReference(self), std::move(values));
}

void bind_conversions(nb::class_<FieldObject>& type) {
  const auto of = [](ThisField self, Element value) {
    return ElementObject{FieldReference(self), std::move(value)};
  };
  type.def(
          "__call__",
          [](ThisField self, Argument<ListHint> x) {
            return to_python(FieldReference(self), elements_of(self.field, x));
          },
          "x"_a, "Return a list of elements, from any iterable.")
      .def(
          "__call__",
          [of](ThisField self, Operand x) { return of(self, element_of(self.field, x)); }, "x"_a,
          "Return x as an element: any integer, or an element with the same modulus.")
      .def(
          "zero", [of](ThisField self) { return of(self, self.field.zero()); },
          "Return the element 0.")
      .def(
          "one", [of](ThisField self) { return of(self, self.field.one()); },
          "Return the element 1.")
      .def(
          "random", [of](ThisField self) { return of(self, self.field.random()); },
          "Return a uniform element, from the operating system's randomness.")
      .def(
          "from_bytes",
          [of](ThisField self, BytesLike data) {
            return of(self, self.field.from_bytes(bytes_of(data)));
          },
          "data"_a, "Return the element of byte_length big-endian bytes, in constant time.")
      .def(
          "from_coefficients",
          [of](ThisField self, Indices coefficients) {
            return of(self, self.field.from_coefficients(
                                integers(coefficients, "coefficient", kMaxFieldBits)));
          },
          "coefficients"_a, "Return the element with these Element.coefficients. Needs a PMNS.");
}

void bind_batches(nb::class_<FieldObject>& type) {
  type.def(
          "multi_pow_vartime",
          [](ThisField self, Operands base_list, Indices exponent_list) {
            const Elements bases = elements_of(self.field, base_list);
            const auto exponents = integers(exponent_list, "exponent");
            return computed(FieldReference(self), SIZE_MAX,
                            [&](Element& r) { self.field.multi_pow_vartime(r, bases, exponents); });
          },
          "bases"_a, "exponents"_a,
          "Return the product of bases[i] ** exponents[i], for public exponents.")
      .def("dot", dot, "a"_a, "b"_a, "Return the sum of each a[i] * b[i], with few reductions.")
      .def(
          "select",
          [](ThisField self, int condition, Operand a, Operand b) {
            Element r = element_of(self.field, a);
            self.field.select(r, condition != 0, r, element_of(self.field, b));
            return ElementObject{FieldReference(self), std::move(r)};
          },
          "condition"_a, "a"_a, "b"_a,
          "Return a if the condition holds and else b, with no branch on it.")
      .def(
          "swap",
          [](ThisField self, int condition, Operand a, Operand b) {
            const FieldReference home(self);
            ElementObject x{home, element_of(self.field, a)}, y{home, element_of(self.field, b)};
            self.field.swap(condition != 0, x.value, y.value);
            return std::tuple(std::move(x), std::move(y));
          },
          "condition"_a, "a"_a, "b"_a,
          "Return (b, a) if the condition holds and else (a, b), with no branch on it.")
      .def(
          "mul_batch",
          [](ThisField self, Operands a, Operands b) {
            const Elements factors = elements_of(self.field, b);
            return in_batch(self, a, [&](Elements& x) { self.field.mul_batch(x, x, factors); });
          },
          "a"_a, "b"_a, "Return each a[i] * b[i], on the field's threads.")
      .def(
          "pow_batch",
          [](ThisField self, Operands bases, Indices exponent_list) {
            const auto exponents = integers(exponent_list, "exponent");
            return in_batch(self, bases,
                            [&](Elements& x) { self.field.pow_batch(x, x, exponents); });
          },
          "bases"_a, "exponents"_a,
          "Return each bases[i] ** exponents[i], in constant time, on the field's threads.")
      .def(
          "inverse_batch",
          [](ThisField self, Operands elements) {
            return in_batch(self, elements, [&](Elements& x) { self.field.inverse_batch(x, x); });
          },
          "elements"_a,
          "Return the inverses, for the cost of one and three products each.\n\n"
          "An element with no inverse is a ValueError that names its index.");
}

}  // namespace

void bind_field(nb::module_& module) {
  nb::class_<FieldObject> type(
      module, "Field", nb::is_final(),
      "Arithmetic modulo one number, prime or not. Calling it makes an Element.\n\n"
      "Fields with one modulus are equal, and their elements combine.");
  type.def("__init__", construct_field, "modulus"_a, nb::kw_only(), "threads"_a = 1,
           "method"_a = "auto", "scheduler"_a = "pthread", "isa"_a = "avx512",
           "Make the field of any modulus from 1 to 32768 bits, or that of a PMNS.\n\n"
           "threads: for batches, and for the multiplications of a PMNS.\n"
           "method: 'auto', 'twin', 'mont52', 'mont29', 'limbs', or for a named prime 'residue'.\n"
           "scheduler: 'pthread' or 'openmp'.\n"
           "isa: the most to use, of 'portable', 'avx2' and 'avx512'.")
      .def_prop_ro(
          "modulus", [](ThisField self) { return to_python(self.field.modulus()); }, "The modulus.")
      .def_prop_ro(
          "parameters", [](ThisField self) { return self.parameters; },
          "The number system, or None for a field made from an integer.")
      .def_prop_ro(
          "method", [](ThisField self) { return to_string(self.field.method()); },
          "The method in use.")
      .def_prop_ro(
          "isa", [](ThisField self) { return to_string(self.field.isa()); },
          "The instruction set in use.")
      .def_prop_ro(
          "threads", [](ThisField self) { return self.field.threads(); }, "The count of threads.")
      .def_prop_ro(
          "byte_length", [](ThisField self) { return self.field.byte_length(); },
          "The length of the modulus in bytes.")
      .def_prop_ro(
          "_options",
          [](ThisField self) {
            return std::tuple(to_string(self.options.method), to_string(self.options.scheduler),
                              to_string(self.options.isa));
          },
          "The method, scheduler and instruction set that were asked for.")
      .def(
          "__eq__", [](ThisField a, ThisField b) { return a.field.modulus() == b.field.modulus(); },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", [](ThisField self) { return nb::hash(to_python(self.field.modulus())); })
      .def("__repr__", [](ThisField self) {
        return fmt::format("<pmns.Field modulo {}: {}, threads={}>",
                           abbreviated(self.field.modulus()), to_string(self.field.method()),
                           self.field.threads());
      });
  immutable(type);
  bind_conversions(type);
  bind_batches(type);
}

}  // namespace pmns::python
