#include "parameters/registry.hpp"

#include <fmt/ranges.h>

#include <array>
#include <pmns/error.hpp>
#include <tuple>

#include "limbs/limbs.hpp"
#include "math/polynomial.hpp"
#include "mont52/mont52.hpp"
#include "red128/red128.hpp"
#include "red64/red64.hpp"
#include "residue/residue.hpp"
#include "spectral/spectral.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "toeplitz/toeplitz.hpp"
#include "twin/twin.hpp"

namespace pmns {
namespace detail {
namespace {

constexpr std::array kPmnsMethods = {&kRed64,       &kRed128,   &kToeplitz,
                                     &kToeplitz128, &kSpectral, &kResidue};

constexpr std::array kIntegerMethods = {&kTwin, &kMont52, &kLimbs};

constexpr auto kAllMethods =
    std::apply([](auto*... methods) { return std::array{&methods->spec...}; },
               std::tuple_cat(kPmnsMethods, kIntegerMethods));

template <class Condition>
std::string pmns_names_where(Condition holds) {
  std::vector<std::string_view> names;
  for (const PmnsMethod* method : kPmnsMethods) {
    if (holds(*method)) names.push_back(method->spec.name);
  }
  return formatted("{}", fmt::join(names, ", "));
}

}  // namespace

std::span<const MethodSpec* const> all_methods() { return kAllMethods; }

std::span<const PmnsMethod* const> pmns_methods() { return kPmnsMethods; }

std::span<const IntegerMethod* const> integer_methods() { return kIntegerMethods; }

const MethodSpec& spec_of(Method method) {
  for (const MethodSpec* spec : kAllMethods) {
    if (spec->method == method) return *spec;
  }
  throw Error(formatted("no method has the number {}", static_cast<int>(method)));
}

const PmnsMethod& pmns_method(Method method) {
  for (const PmnsMethod* candidate : kPmnsMethods) {
    if (candidate->spec.method == method) return *candidate;
  }
  const std::string names = pmns_names_where([](auto&) { return true; });
  if (method == Method::automatic) throw Error("a system must name its method: one of " + names);
  throw Error(formatted(
      "{} is not a PMNS and has no parameters: Field(n) takes it. The PMNS methods are {}",
      spec_of(method).name, names));
}

const IntegerMethod& integer_method(Method method) {
  for (const IntegerMethod* candidate : kIntegerMethods) {
    if (candidate->spec.method == method) return *candidate;
  }
  throw Error(
      formatted("{} is a PMNS and needs Parameters, which `generate` makes", spec_of(method).name));
}

void check_reach(const PmnsMethod& method, int bits) {
  if (bits <= method.spec.max_bits) return;
  throw Error(
      formatted("{} reaches {} bits and the modulus has {}; these methods can: {}",
                method.spec.name, method.spec.max_bits, bits,
                pmns_names_where([&](auto& other) { return bits <= other.spec.max_bits; })));
}

void check_suits(const PmnsMethod& method, const Polynomial& external) {
  if (method.suits(external)) return;
  throw Error(formatted("{} needs E = {}, not {}; these methods take it: {}", method.spec.name,
                        method.external_form, to_string(external),
                        pmns_names_where([&](auto& other) { return other.suits(external); })));
}

}  // namespace detail

std::string_view to_string(Method method) {
  return method == Method::automatic ? "auto" : detail::spec_of(method).name;
}

Method parse_method(std::string_view name) {
  std::vector names{to_string(Method::automatic)};
  for (const detail::MethodSpec* spec : detail::kAllMethods) names.push_back(spec->name);
  const std::size_t place = detail::find_name("method", name, names);
  return place == 0 ? Method::automatic : detail::kAllMethods[place - 1]->method;
}

}  // namespace pmns
