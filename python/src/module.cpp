#include "python/src/module.hpp"

#include <cstring>
#include <pmns/error.hpp>

namespace pmns::python {
namespace {

// A message may quote a damaged file, and so need not be UTF-8.
void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    const nb::bytes text(error.what(), std::strlen(error.what()));
    const nb::object type = nb::module_::import_("pmns").attr("Error");
    PyErr_SetObject(type.ptr(), text.attr("decode")("utf-8", "replace").ptr());
  }
}

}  // namespace
}  // namespace pmns::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_native, module) {
  using namespace pmns::python;
  // Daemon threads and saved tracebacks keep objects alive at exit, which is no fault.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.doc() = "The compiled part of pmns. Import its names from the package.";
  bind_powers(module);
  bind_primes(module);
  bind_parameters(module);
  bind_field(module);
  bind_element(module);
  bind_fixed_base(module);
  bind_rsa(module);
  bind_curves(module);
}
