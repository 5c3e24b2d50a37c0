#pragma once
#include <random>

#include "math/lattice.hpp"
#include "spectral/spectral.hpp"

namespace pmns::test {

/// A spectral system whose modulus is as large as its shape allows, with no search.
///
/// For any gamma, X - gamma is a short zero modulo E(gamma). With gamma = 1 mod 3 that modulus is a
/// multiple of 3, and so quick to test. A small multiplier spreads the zero over every coefficient.
inline System full_system(int n, int digits) {
  // The most digits are the narrowest, or the limit on the modulus would leave the top one empty.
  const Shape shape{digits, 13 + (12 - digits) / 3, digits + (digits + n / 32 + 1) % 2};
  System system{.method = Method::spectral,
                .composite = true,
                .external = Polynomial(detail::index(n + 1)),
                .shape = shape};
  for (const int power : {0, n / 2, n}) system.external[detail::index(power)] = 1;

  std::mt19937 coin(1);
  Polynomial multiplier(detail::index(n));
  do {
    for (mpz_class& c : multiplier) c = static_cast<int>(coin() % 3) - 1;
  } while (!detail::has_odd_determinant(detail::rotations(multiplier, system.external)));

  gmp_randclass random(gmp_randinit_default);
  const auto fits = [&](const detail::Bounds& bounds, int delta) {
    const mpz_class rho = bounds.derive_rho(delta);
    if (bounds.violation(rho, delta)) return false;
    system.rho = rho;
    system.delta = delta;
    return true;
  };
  // rho is about n gamma.
  const int most = digits * shape.digit_bits - detail::bit_length(n);
  for (int bits = std::min(most, (kMaxModulusBits - 1) / n);; bits -= 2) {
    system.gamma =
        (detail::power_of_two(bits - 1) + random.get_z_bits(detail::index(bits - 1))) / 3 * 3 + 1;
    system.m = detail::rotated(multiplier, system.external);
    for (std::size_t j = 0; j < system.m.size(); ++j) system.m[j] -= system.gamma * multiplier[j];
    const detail::Bounds bounds = detail::spectral_bounds(system);
    if (!fits(bounds, 0)) continue;
    while (2 * system.delta < detail::kMaxDelta && fits(bounds, 2 * system.delta + 1)) continue;
    mpz_pow_ui(system.modulus.get_mpz_t(), system.gamma.get_mpz_t(), detail::index(n / 2));
    system.modulus = system.modulus * (system.modulus + 1) + 1;
    return system;
  }
}

}  // namespace pmns::test
