// Parameters, and generate.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <limits>
#include <pmns/generate.hpp>

#include "python/src/integers.hpp"

namespace pmns::python {
namespace {

using Path = std::filesystem::path;
using Progress = nb::typed<nb::callable, nb::object(nb::str, double)>;

int int_of(nb::handle object, std::string_view what) {
  return static_cast<int>(bounded(object, what, 0, std::numeric_limits<int>::max()));
}

Parameters search([[maybe_unused]] const mpz_class& modulus,
                  [[maybe_unused]] const GenerateOptions& options) {
#ifdef PMNS_HAS_GENERATOR
  return released([&] { return generate(modulus, options); });
#else
  PyErr_SetString(PyExc_NotImplementedError,
                  "generate needs FLINT, which was missing when pmns was built. Install it "
                  "(libflint-dev on Debian), then reinstall pmns with pip's --no-cache-dir. "
                  "Field(n) and Parameters.load need no FLINT");
  throw nb::python_error();
#endif
}

Parameters generated(Index modulus, const std::string& method, std::optional<Index> n, bool least_n,
                     const std::optional<std::string>& external, std::optional<Index> delta,
                     Indices factors, Index seed, const std::optional<Progress>& progress) {
  GenerateOptions options{.method = parse_method(method), .least_n = least_n};
  if (n) options.n = int_of(*n, "n");
  if (external) options.external = *external;
  if (delta) options.delta = int_of(*delta, "delta");
  options.factors = integers(factors, "factor", kMaxModulusBits);
  const mpz_class seed_value = integer(seed, "the seed");
  if (!seed_value.fits_ulong_p()) throw Error("the seed must be from 0 to 2^64 - 1");
  options.seed = seed_value.get_ui();
  if (progress) {
    options.progress = [&](std::string_view stage, double done) {
      with_gil([&] { (*progress)(stage, done); });
    };
  }
  return search(integer(modulus, "the modulus"), options);
}

Parameters load(const Path& file) {
  nb::module_::import_("os").attr("stat")(file);  // raises the OSError that Python's users expect
  return released([&] { return Parameters::load(file); });
}

std::string json_of(const Parameters& parameters) {
  return released([&] { return parameters.to_json(); });
}

auto values_of(const System& s) {
  return std::tie(s.method, s.modulus, s.external, s.gamma, s.rho, s.delta, s.basis, s.m,
                  s.shape.digits, s.shape.digit_bits, s.shape.phi_digits, s.bases, s.automatic);
}

void bind_values(nb::class_<Parameters>& type) {
  using Self = const Parameters&;
  type.def_prop_ro(
          "method", [](Self self) { return to_string(self.method()); },
          "The method's name, such as 'red64'.")
      .def_prop_ro(
          "modulus", [](Self self) { return to_python(self.modulus()); }, "The modulus.")
      .def_prop_ro(
          "composite", [](Self self) { return self.system().composite; },
          "Whether the modulus is composite. The system then reveals its factors.")
      .def_prop_ro("n", &Parameters::n, "The degree of E.")
      .def_prop_ro(
          "external", [](Self self) { return to_python(self.system().external); },
          "The coefficients of the monic polynomial E, lowest degree first.")
      .def_prop_ro(
          "gamma", [](Self self) { return to_python(self.system().gamma); },
          "A root of E modulo the modulus.")
      .def_prop_ro(
          "rho", [](Self self) { return to_python(self.system().rho); },
          "Reduced coefficients are below rho in magnitude.")
      .def_prop_ro("delta", &Parameters::delta, "The additions that an operand may hold.")
      .def_prop_ro(
          "phi", [](Self self) { return to_python(self.phi()); },
          "Montgomery's radix: an element is stored times phi.")
      .def_prop_ro("phi_bits", &Parameters::phi_bits,
                   "phi is 2 ** phi_bits. An error for residue, whose phi is no power of two.")
      .def_prop_ro(
          "bases",
          [](Self self) -> List<List<nb::int_>> {
            return list_of(self.system().bases, [](auto& base) { return to_python(base); });
          },
          "For residue, the primes of its two bases. Otherwise both are empty.")
      .def_prop_ro(
          "basis",
          [](Self self) -> List<List<nb::int_>> {
            return list_of(self.system().basis, [](auto& row) { return to_python(row); });
          },
          "For red64 and red128, n polynomials that vanish at gamma. Otherwise empty.")
      .def_prop_ro(
          "m", [](Self self) { return to_python(self.system().m); },
          "For the other methods, one polynomial that vanishes at gamma. Otherwise empty.")
      .def_prop_ro(
          "shape",
          [](Self self) {
            const Shape& shape = self.system().shape;
            return std::tuple(shape.digits, shape.digit_bits, shape.phi_digits);
          },
          "For spectral, (digits, digit_bits, phi_digits) of a coefficient. Otherwise zeros.")
      .def_prop_ro(
          "automatic", [](Self self) { return self.system().automatic; },
          "Whether 'auto' chose the method.");
}

}  // namespace

void bind_parameters(nb::module_& module) {
  nb::class_<Parameters> type(module, "Parameters", nb::is_final(),
                              "A verified, immutable number system, from generate or from a file.");
  bind_values(type);
  type.def_static("load", load, "file"_a, "Read a parameter file, and verify it.")
      .def_static(
          "from_json",
          [](const std::string& text) {
            return released([&] { return Parameters::from_json(text); });
          },
          "text"_a, "Read the text of a parameter file, and verify it.")
      .def(
          "save",
          [](const Parameters& self, const Path& file) { run_released([&] { self.save(file); }); },
          "file"_a,
          "Replace the file atomically. Only its owner can read it, but for a named prime.")
      .def("to_json", json_of, "Return the text of the parameter file.")
      .def(
          "describe",
          [](const Parameters& self) { return released([&] { return self.describe(); }); },
          "Return the system and its margins, as lines of text.")
      .def(
          "__eq__",
          [](const Parameters& a, const Parameters& b) {
            return values_of(a.system()) == values_of(b.system());
          },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", [](const Parameters& self) { return nb::hash(to_python(self.modulus())); })
      .def("__repr__", [](const Parameters& self) {
        return fmt::format("<pmns.Parameters: {} for a {}-bit {}, n={}, delta={}>",
                           to_string(self.method()), bits_of(self.modulus()),
                           self.system().composite ? "composite" : "prime", self.n(), self.delta());
      });

  module.def(
      "generate", generated, "modulus"_a, nb::kw_only(), "method"_a = "auto", "n"_a = nb::none(),
      "least_n"_a = false, "external"_a = nb::none(), "delta"_a = nb::none(),
      "factors"_a = nb::tuple(), "seed"_a = 0, "progress"_a = nb::none(),
      "Return a number system for an odd prime, or an odd product of known primes.\n\n"
      "method: 'auto', 'residue', 'red64', 'red128', 'toeplitz', 'toeplitz128' or 'spectral'.\n"
      "n: the degree of E. The default is the fastest, or the least with least_n.\n"
      "external: E itself, as in 'X^5 - 2'.\n"
      "delta: the additions that an operand may hold.\n"
      "factors: the prime factors of a composite modulus.\n"
      "seed: the same seed gives the same system.\n"
      "progress: called with a stage and the fraction of it done. It may raise to cancel.\n\n"
      "A build without FLINT raises NotImplementedError.");
}

}  // namespace pmns::python
