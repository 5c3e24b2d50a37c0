// The methods that need only the modulus, and which of them is the fastest. None is a PMNS.
#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// A back end, or why the method cannot serve this modulus or CPU, as words that follow its name.
struct Attempt {
  std::unique_ptr<Backend> backend{};
  std::string_view obstacle{};
};

struct IntegerMethod {
  MethodSpec spec;
  /// The modulus is positive, and has at most spec.max_bits bits.
  Attempt (*make)(const mpz_class& modulus, const BackendOptions& options);
};

/// kLimbs takes every modulus, even one past max_bits. Its products then allocate.
extern const IntegerMethod kTwin, kMont52, kMont29, kLimbs;

/// Where a sum is reduced as it is made, an element may still count this many terms. So a short sum
/// never becomes a loose one, which is dearer to read.
inline constexpr int kCountedTerms = 4;

/// The fastest back end for a positive modulus of any size.
std::unique_ptr<Backend> fastest_backend(const mpz_class& modulus, const BackendOptions& options);

/// The same for the magnitude of a modulus that may be a secret.
std::unique_ptr<Backend> secret_backend(const mpz_class& modulus);

/// The same for public values, where GMP's own products may be the fastest.
std::unique_ptr<Backend> public_backend(const mpz_class& modulus);

/// Whether one power of these lengths is long enough for some back end to beat mpz_powm.
bool pays_for_a_backend(std::size_t modulus_bits, std::size_t exponent_bits);

/// The fastest for one power modulo an odd number, or null if mpz_powm would be done as soon.
std::unique_ptr<Backend> backend_that_beats_gmp(const mpz_class& modulus,
                                                std::size_t exponent_bits);

/// Below these, that is null on every CPU.
inline constexpr std::size_t kLeastPayingModulusBits = 384;
inline constexpr std::size_t kLeastPayingExponentBits = 16;

}  // namespace pmns::detail
