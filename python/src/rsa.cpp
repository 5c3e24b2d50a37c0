#include <nanobind/stl/string.h>

#include <pmns/field.hpp>
#include <pmns/rsa.hpp>

#include "python/src/integers.hpp"

namespace pmns::python {
namespace {

template <class Prime>
void construct_key(RsaKey* self, const Prime& p, const Prime& q, Index exponent,
                   Index thread_argument) {
  const Integer d = integer(exponent, "d", kMaxPowmodBits);
  const int threads = thread_count(thread_argument);
  new (self) RsaKey(released([&] { return RsaKey(p, q, d, threads); }));
}

template <class Operation>
nb::bytes on_bytes(BytesLike data, Operation operation) {
  const auto input = bytes_of(data);
  ByteString result(input.size());
  run_released([&] { operation(result, input); });
  return nb::bytes(result.data(), result.size());
}

}  // namespace

void bind_rsa(nb::module_& module) {
  using Self = const RsaKey&;
  nb::class_<RsaKey>(module, "RsaKey", nb::is_final(),
                     "The raw RSA private operation pow(x, d, p * q), in constant time.\n\n"
                     "It checks each result for faults. Padding and blinding are up to the caller.")
      .def("__init__", construct_key<Parameters>, "p"_a, "q"_a, "d"_a, "threads"_a = 1,
           "Make a key from a number system for each prime.")
      .def(
          "__init__",
          [](RsaKey* self, Index p, Index q, Index d, Index threads) {
            construct_key(self, integer(p, "p", kMaxFieldBits), integer(q, "q", kMaxFieldBits), d,
                          threads);
          },
          "p"_a, "q"_a, "d"_a, "threads"_a = 1,
          "Make a key from the primes. With two threads, the halves run at once.")
      .def_prop_ro(
          "modulus", [](Self self) { return to_python(self.modulus()); }, "The product p * q.")
      .def_prop_ro("byte_length", &RsaKey::byte_length, "The length of the modulus in bytes.")
      .def(
          "private_operation",
          [](Self self, BytesLike block) {
            return on_bytes(block, [&](auto& r, auto& x) { self.private_operation(r, x); });
          },
          "x"_a, "Apply the key to a big-endian block of byte_length bytes.")
      .def(
          "private_operation",
          [](Self self, Index x) {
            const Integer input = integer(x, "an RSA input");
            return to_python(released([&] { return self.private_operation(input); }));
          },
          "x"_a, "Apply the key to an integer in range(modulus).")
      .def(
          "private_operation_batch",
          [](Self self, Indices list) {
            const auto inputs = integers(list, "RSA input");
            check_batch(inputs.size(), inputs.size() * self.byte_length());
            return to_python(
                Integers(released([&] { return self.private_operation_batch(inputs); })));
          },
          "inputs"_a, "Apply the key to many integers, on the key's threads.")
      .def("__repr__", [](Self self) {
        return fmt::format("<pmns.RsaKey of {} bits>", bits_of(self.modulus()));
      });
}

}  // namespace pmns::python
