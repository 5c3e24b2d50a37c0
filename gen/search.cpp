#include "gen/search.hpp"

#include "math/polynomial.hpp"
#include "support/format.hpp"

namespace pmns::detail {
namespace {

constexpr int kMostFreeAdditions = 7;

}  // namespace

// Coefficients need log2(p) / d bits, where d is the degree of the factor that gamma is a root of.
mpz_class Request::root_of_given(double least_degree) const {
  const Polynomial& given = external.value();
  bool skipped = false;
  for (const Polynomial& factor : integer_factors(given)) {
    if (degree(factor) < least_degree) {
      skipped = true;
    } else if (const auto gamma = roots.find(factor)) {
      return *gamma;
    }
  }
  throw NoSystem(formatted(
      "E = {} {}; leave E out, and the generator finds one that works", to_string(given),
      skipped ? "factors over the integers, and no factor of high enough degree has a root modulo p"
      : given[0] == 0 ? "has no root modulo p but 0"
                      : "has no root modulo p"));
}

System Request::start(const Polynomial& polynomial, const mpz_class& gamma) const {
  return {.method = method.spec.method,
          .modulus = modulus,
          .composite = context.options().factors.size() > 1,
          .external = polynomial,
          .gamma = gamma,
          .automatic = context.options().method == Method::automatic};
}

std::optional<std::string> Request::settle(System& system) const {
  const Bounds bounds = method.bounds(system);
  for (system.delta = context.options().delta.value_or(kMostFreeAdditions);; --system.delta) {
    system.rho = bounds.derive_rho(system.delta);
    auto violation = bounds.violation(system.rho, system.delta);
    if (!violation || system.delta == delta()) return violation;
  }
}

}  // namespace pmns::detail
