// Every method. The program, the C interface, the benchmark and the soak take theirs from here.
#pragma once

#include "integer/methods.hpp"
#include "pmns/method.hpp"

namespace pmns::detail {

std::span<const MethodSpec* const> all_methods();
std::span<const PmnsMethod* const> pmns_methods();
std::span<const IntegerMethod* const> integer_methods();

/// Method::automatic is an Error, and so is a method of another kind.
const MethodSpec& spec_of(Method method);
const PmnsMethod& pmns_method(Method method);

std::unique_ptr<Backend> pmns_backend(const Parameters& parameters, const BackendOptions& options);
/// The fastest within the limits of a Field, or that of a named method. What cannot be is an Error.
std::unique_ptr<Backend> integer_backend(const mpz_class& modulus, Method method,
                                         const BackendOptions& options);

/// Both throw an Error that names the methods which would do.
void check_reach(const PmnsMethod& method, int bits);
void check_suits(const PmnsMethod& method, const Polynomial& external);

/// Throws unless the modulus is odd, at least 3 and within kMaxModulusBits.
void check_modulus_range(const mpz_class& modulus);

void check_delta(int delta);

/// Throws unless the system computes correctly. Derives rho if it is 0.
void verify(System& system);

}  // namespace pmns::detail
