// Which integer method is the fastest for a modulus.
#pragma once
#include <memory>

#include "backend/backend.hpp"

namespace pmns::detail {

/// The fastest back end for a positive modulus of any size.
std::unique_ptr<Backend> fastest_backend(const mpz_class& modulus, const BackendOptions& options);

/// The same for the magnitude of a modulus that may be a secret.
std::unique_ptr<Backend> secret_backend(const mpz_class& modulus);

/// The fastest for one power modulo an odd number, or null if mpz_powm would be done as soon.
std::unique_ptr<Backend> backend_that_beats_gmp(const mpz_class& modulus, std::size_t exponent_bits,
                                                const Features& features);

/// Below these, that is null on every CPU.
inline constexpr std::size_t kLeastPayingModulusBits = 384;
inline constexpr std::size_t kLeastPayingExponentBits = 16;

}  // namespace pmns::detail
