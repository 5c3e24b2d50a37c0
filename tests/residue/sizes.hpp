// Systems of the residue method that need no lattice reduction.
#pragma once
#include "math/lattice.hpp"
#include "residue/bases.hpp"
#include "residue/tables.hpp"
#include "tests/support.hpp"

namespace pmns::test {

/// The largest gamma that the bounds allow, to a few parts in a million, and the least rho.
/// M = X - gamma is a zero modulo E(gamma), which is a multiple of 3, and so is quick to test.
inline System full_residue_system(detail::residue::Size size, int delta = 0, int lambda = -2) {
  System system{.method = Method::residue,
                .composite = true,
                .external = Polynomial(detail::index(size.n + 1)),
                .delta = delta,
                .m = Polynomial(detail::index(size.n))};
  system.external.front() = -lambda;
  system.external.back() = 1;
  system.m[1] = 1;
  system.bases = detail::residue::find_bases(system, size.primes);
  const auto fits = [&](const mpz_class& gamma) {
    system.gamma = gamma;
    system.m[0] = -gamma;
    const detail::Bounds bounds = detail::kResidue.bounds(system);
    system.rho = bounds.derive_rho(delta);
    if (bounds.violation(system.rho, delta)) return false;
    for (mpz_class step = system.rho / 2; step > system.rho >> 24; step /= 2) {
      if (!bounds.violation(system.rho - step, delta)) system.rho -= step;
    }
    return true;
  };
  mpz_class gamma = 1;
  for (mpz_class step = mpz_class(6)
                        << detail::index(std::min(49 * size.primes, kMaxModulusBits / size.n) - 4);
       step > gamma >> 12; step /= 2) {
    if (fits(gamma + step)) gamma += step;
  }
  fits(gamma);
  system.modulus =
      detail::evaluate(system.external, gamma, detail::power_of_two(kMaxModulusBits + 1));
  return system;
}

}  // namespace pmns::test
