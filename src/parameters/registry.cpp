#include "parameters/registry.hpp"

#include <fmt/ranges.h>

#include <tuple>

#include "simd/rounding.hpp"

namespace pmns {
namespace detail {
namespace {

constexpr std::array kPmnsMethods = {&kRed64,       &kRed128,   &kToeplitz,
                                     &kToeplitz128, &kSpectral, &kResidue};

constexpr std::array kIntegerMethods = {&kTwin, &kMont52, &kMont29, &kLimbs};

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
  refuse("no method has the number {}", static_cast<int>(method));
}

const PmnsMethod& pmns_method(Method method) {
  for (const PmnsMethod* candidate : kPmnsMethods) {
    if (candidate->spec.method == method) return *candidate;
  }
  const std::string names = pmns_names_where([](auto&) { return true; });
  if (method == Method::automatic) throw Error("a system must name its method: one of " + names);
  refuse("{} is not a PMNS and has no parameters: Field(n) takes it. The PMNS methods are {}",
         spec_of(method).name, names);
}

std::unique_ptr<Backend> pmns_backend(const Parameters& parameters, const BackendOptions& options) {
  const DefaultRounding rounding;
  const PmnsMethod& method = pmns_method(parameters.method());
  return method.make_backend(method, parameters.system(), options);
}

std::unique_ptr<Backend> integer_backend(const mpz_class& modulus, Method method,
                                         const BackendOptions& options) {
  if (sgn(modulus) <= 0)
    refuse("the modulus is {}, and must be at least 1", modulus == 0 ? "zero" : "negative");
  const std::size_t bits = mpz_sizeinbase(modulus.get_mpz_t(), 2);
  if (bits > kMaxFieldBits)
    refuse("the modulus has {} bits, over the limit of {}", bits, kMaxFieldBits);
  if (method == Method::automatic) return fastest_backend(modulus, options);

  const MethodSpec& spec = spec_of(method);
  if (spec.kind == Kind::pmns)
    refuse("{} is a PMNS and needs Parameters, which `generate` makes", spec.name);
  if (bits > index(spec.max_bits)) {
    refuse("{} reaches {} bits and the modulus has {}; auto takes any modulus", spec.name,
           spec.max_bits, bits);
  }
  const DefaultRounding rounding;
  const auto named = std::ranges::find(kIntegerMethods, &spec, [](auto* m) { return &m->spec; });
  Attempt attempt = (*named)->make(modulus, options);
  if (attempt.backend == nullptr)
    refuse("{} {}; auto takes any modulus", spec.name, attempt.obstacle);
  return std::move(attempt.backend);
}

void check_reach(const PmnsMethod& method, int bits) {
  if (bits <= method.spec.max_bits) return;
  refuse("{} reaches {} bits and the modulus has {}; these methods can: {}", method.spec.name,
         method.spec.max_bits, bits,
         pmns_names_where([&](auto& other) { return bits <= other.spec.max_bits; }));
}

void check_suits(const PmnsMethod& method, const Polynomial& external) {
  if (method.suits(external)) return;
  refuse("{} needs E = {}, not {}; these methods take it: {}", method.spec.name,
         method.external_form, to_string(external),
         pmns_names_where([&](auto& other) { return other.suits(external); }));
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
