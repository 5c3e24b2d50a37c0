#include "core/method.hpp"

#include <fmt/ranges.h>

#include <array>
#include <pmns/error.hpp>

#include "core/format.hpp"
#include "core/polynomial.hpp"
#include "red128/red128.hpp"
#include "red64/red64.hpp"
#include "spectral/spectral.hpp"
#include "toeplitz/toeplitz.hpp"

namespace pmns::detail {
namespace {

constexpr std::array kMethods = {&kRed64, &kRed128, &kToeplitz, &kToeplitz128, &kSpectral};

template <class Condition>
std::string names_where(Condition holds) {
  std::vector<std::string_view> names;
  for (const MethodSpec* spec : kMethods) {
    if (holds(*spec)) names.push_back(spec->name);
  }
  return formatted("{}", fmt::join(names, ", "));
}

}  // namespace

std::span<const MethodSpec* const> all_methods() { return kMethods; }

const MethodSpec& spec_of(Method method) {
  for (const MethodSpec* spec : kMethods) {
    if (spec->method == method) return *spec;
  }
  throw Error("a system must name its method: one of " + names_where([](auto&) { return true; }));
}

void check_reach(const MethodSpec& spec, int bits) {
  if (bits <= spec.max_bits) return;
  throw Error(formatted("{} reaches {} bits and the modulus has {}; these methods can: {}",
                        spec.name, spec.max_bits, bits,
                        names_where([&](auto& other) { return bits <= other.max_bits; })));
}

void check_suits(const MethodSpec& spec, const Polynomial& external) {
  if (spec.suits(external)) return;
  throw Error(formatted("{} needs E = {}, not {}; these methods take it: {}", spec.name,
                        spec.external_form, to_string(external),
                        names_where([&](auto& other) { return other.suits(external); })));
}

}  // namespace pmns::detail
