// Each topic adds its functions and classes to the module from a file of its own.
#pragma once
#include <nanobind/nanobind.h>

namespace pmns::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_powers(nb::module_& module);
void bind_primes(nb::module_& module);
void bind_parameters(nb::module_& module);
void bind_field(nb::module_& module);
void bind_element(nb::module_& module);
void bind_fixed_base(nb::module_& module);
void bind_rsa(nb::module_& module);
void bind_curves(nb::module_& module);

}  // namespace pmns::python
