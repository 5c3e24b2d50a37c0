#include "curves/named.hpp"

#include <pmns/primes.hpp>

#include "curves/named_table.hpp"
#include "curves/system_table.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns {
namespace detail::curves {
namespace {

mpz_class hex(const char* digits) { return mpz_class(digits, 16); }

std::string plain(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return key;
}

}  // namespace

CurveSpec named_spec(std::string_view name) {
  std::vector<std::string_view> names;
  const std::string key = plain(name);
  for (const NamedCurve& curve : kNamedCurves) {
    if (plain(names.emplace_back(curve.name)) == key) name = curve.name;
  }
  for (const auto& [alias, own] : kCurveAliases) name = alias == key ? own : name;
  const NamedCurve& curve = kNamedCurves[find_name("curve", name, names)];
  const mpz_class p = named_prime(curve.prime);
  CurveSpec spec{.form = curve.form,
                 .p = p,
                 .a = modulo(hex(curve.a), p),
                 .generator = {hex(curve.x), hex(curve.y)},
                 .order = hex(curve.order),
                 .cofactor = hex(curve.cofactor)};
  (curve.form == CurveForm::weierstrass ? spec.b : spec.d) = hex(curve.b_or_d);
  return spec;
}

std::optional<Parameters> built_in_system(const mpz_class& p) {
  for (const BuiltInSystem& entry : kBuiltInSystems) {
    if (named_prime(entry.prime) != p) continue;
    const auto n = index(entry.n);
    System system{.method = entry.method,
                  .modulus = p,
                  .external = Polynomial(n + 1),
                  .gamma = hex(entry.gamma),
                  .rho = entry.rho,
                  .delta = kCurveDelta};
    system.external.front() = -entry.lambda;
    system.external.back() = 1;
    if (entry.method == Method::toeplitz) system.m.assign(entry.zeros, entry.zeros + n);
    for (std::size_t row = 0; row < n && system.m.empty(); ++row) {
      system.basis.emplace_back(entry.zeros + row * n, entry.zeros + (row + 1) * n);
    }
    return Parameters(std::move(system));
  }
  return std::nullopt;
}

// The map (x, y) -> (beta x, y) satisfies X^2 + X + 1 = 0. So a point on which it acts as -seed^2
// has the order seed^4 - seed^2 + 1, which is the subgroup's.
std::optional<BlsStructure> bls_structure(const CurveSpec& spec) {
  const CurveSpec bls = named_spec("bls12-377");
  if (spec.form != bls.form || spec.p != bls.p || spec.a != bls.a || spec.b != bls.b ||
      spec.order != bls.order) {
    return std::nullopt;
  }
  const mpz_class seed = hex("8508c00000000001");
  return BlsStructure{
      .seed_squared = seed * seed,
      .beta = hex("1ae3a4617c510eabc8756ba8f8c524eb8882a75cc9bc8e359064ee822fb5bffd1e945779ffffffff"
                  "fffffffffffffff")};
}

}  // namespace detail::curves

std::vector<std::string> curve_names() {
  std::vector<std::string> names;
  for (const auto& curve : detail::curves::kNamedCurves) names.emplace_back(curve.name);
  return names;
}

}  // namespace pmns
