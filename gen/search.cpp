#include "gen/search.hpp"

#include "math/polynomial.hpp"
#include "support/text.hpp"

namespace pmns::detail {
namespace {

constexpr int kMostFreeAdditions = 7;

// In exponentiations of 2048 bits, which take 2 to 3 ms.
constexpr double kMostRootWork = 1000;

}  // namespace

bool Request::is_spent() const {
  return roots.has_many_primes() && roots.work() - earlier_work > kMostRootWork;
}

void Request::refuse_factors() const {
  std::string others;
  if (context.options().n) others += ", or leave n to the generator";
  if (delta() > 0) others += ", or allow more E with a smaller delta";
  if (!automatic()) others += ", or let auto try the other methods";
  throw NoSystem(
      Cause::root,
      formatted("{} found no E that is small enough and has a root modulo {}. Use Field(n), which "
                "takes any modulus and generates nothing{}",
                automatic() ? "the PMNS methods" : method.spec.name,
                roots.primes() == 1
                    ? "this modulus"
                    : formatted("all {} prime factors: each makes that rarer", roots.primes()),
                others));
}

// Coefficients need log2(p) / d bits, where d is the degree of the factor that gamma is a root of.
mpz_class Request::root_of_given(double least_degree) const {
  const Polynomial& given = external.value();
  if (const auto& gamma = context.options().gamma) {
    for (const Polynomial& factor : integer_factors(given)) {
      if (degree(factor) >= least_degree || evaluate(factor, *gamma, modulus) != 0) continue;
      throw NoSystem(Cause::root, formatted("gamma is a root of the factor {} of E = {}, whose "
                                            "degree is too low for this modulus",
                                            to_string(factor), to_string(given)));
    }
    return *gamma;
  }
  bool skipped = false;
  for (const Polynomial& factor : integer_factors(given)) {
    if (degree(factor) < least_degree) {
      skipped = true;
    } else if (const auto gamma = roots.find(factor)) {
      return *gamma;
    }
  }
  throw NoSystem(
      Cause::root,
      formatted(
          "E = {} {}; leave E out, and the generator finds one that works", to_string(given),
          skipped
              ? "factors over the integers, and no factor of high enough degree has a root modulo p"
          : given[0] == 0 ? "has no root modulo p but 0"
                          : "has no root modulo p"));
}

System Request::start(const Polynomial& polynomial, const mpz_class& gamma) const {
  return {.method = method.spec.method,
          .modulus = modulus,
          .composite = context.options().factors.size() > 1,
          .external = polynomial,
          .gamma = gamma,
          .automatic = automatic()};
}

Fit Request::fit_to_bounds(System& system) const {
  const Bounds bounds = method.bounds(system);
  for (system.delta = context.options().delta.value_or(kMostFreeAdditions);; --system.delta) {
    system.rho = bounds.derive_rho(system.delta);
    const auto violation = bounds.violation(system.rho, system.delta);
    if (!violation || system.delta == delta()) return {!violation, violation.value_or("")};
  }
}

}  // namespace pmns::detail
