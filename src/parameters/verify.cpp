#include <pmns/primes.hpp>

#include "math/lattice.hpp"
#include "parameters/registry.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

// No method has room for more, and the limit keeps the checks quick.
constexpr int kMaxCoefficientBits = 320;

void check_sizes(const System& system, const PmnsMethod& method) {
  const std::size_t n = system.external.size() - 1;
  const bool dense = method.zeros == Zeros::basis;
  if (dense ? system.basis.size() != n || !system.m.empty() : !system.basis.empty()) {
    throw Error(dense ? formatted("{} needs a basis of n = {} rows, and no M", method.spec.name, n)
                      : formatted("{} needs M, and no basis", method.spec.name));
  }
  const auto [digits, digit_bits, phi_digits] = system.shape;
  if (!method.shaped && (digits != 0 || digit_bits != 0 || phi_digits != 0)) {
    refuse("{} takes no shape", method.spec.name);
  }
  if (method.check_bases == nullptr && !(system.bases[0].empty() && system.bases[1].empty())) {
    refuse("{} takes no bases of primes", method.spec.name);
  }
  if (system.rho < 0 || bit_length(system.rho) > kMaxCoefficientBits) {
    throw Error("rho must be positive and below phi");
  }
}

void check_zeros(const System& system, Zeros zeros) {
  const mpz_class& p = system.modulus;
  if (system.gamma <= 0 || system.gamma >= p) throw Error("gamma must be from 1 to p - 1");
  if (evaluate(system.external, system.gamma, p) != 0) {
    throw Error("gamma is not a root of E modulo the modulus");
  }
  Polynomial powers{1};
  while (powers.size() + 1 < system.external.size()) {
    powers.emplace_back(powers.back() * system.gamma % p);
  }
  const auto check = [&](const Polynomial& row, const std::string& name) {
    if (row.size() != powers.size()) {
      refuse("{} has {} coefficients, not n = {}", name, row.size(), powers.size());
    }
    if (bit_length(max_norm(row)) > kMaxCoefficientBits) {
      throw Error(name + " is too large for the bounds");
    }
    mpz_class value;
    for (std::size_t j = 0; j < row.size(); ++j) value += row[j] * powers[j];
    if (value % p != 0) throw Error(name + " does not vanish at gamma");
  };
  if (zeros == Zeros::rotations) return check(system.m, "M");
  for (std::size_t i = 0; i < system.basis.size(); ++i) {
    check(system.basis[i], formatted("row {} of the basis", i));
  }
}

void check_invertible(const System& system, const PmnsMethod& method) {
  if (method.check_bases != nullptr) return method.check_bases(system);
  const Zeros zeros = method.zeros;
  if (!has_odd_determinant(zeros_of(system, zeros))) {
    throw Error(zeros == Zeros::rotations ? "M is not invertible modulo (E, phi)"
                                          : "the basis is not invertible modulo phi");
  }
}

}  // namespace

void check_modulus_range(const mpz_class& modulus) {
  if (modulus < 3) throw Error("the modulus must be at least 3");
  if (bit_length(modulus) > kMaxModulusBits) {
    refuse("the modulus has {} bits, over the limit of {}", bit_length(modulus), kMaxModulusBits);
  }
  if (modulus % 2 == 0) throw Error("the modulus is even, and must be odd");
}

void check_delta(int delta) {
  if (delta < 0 || delta > kMaxDelta) {
    refuse("delta must be from 0 to {}, not {}", kMaxDelta, delta);
  }
}

void verify(System& system) {
  const DefaultRounding rounding;
  const PmnsMethod& method = pmns_method(system.method);
  check_modulus_range(system.modulus);
  check_reach(method, bit_length(system.modulus));
  check_external(system.external);
  check_suits(method, system.external);
  check_delta(system.delta);
  check_sizes(system, method);
  check_zeros(system, method.zeros);
  check_invertible(system, method);
  const Bounds bounds = method.bounds(system);
  if (system.rho == 0) system.rho = bounds.derive_rho(system.delta);
  if (const auto violation = bounds.violation(system.rho, system.delta)) {
    throw Error("the system does not meet its bounds: " + *violation);
  }
  if (is_probable_prime(system.modulus) == system.composite) {
    throw Error(system.composite ? "the modulus is prime, but the system says it is composite"
                                 : "the modulus is composite, but the system says it is prime");
  }
}

}  // namespace pmns::detail
