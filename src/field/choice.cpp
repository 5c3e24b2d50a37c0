#include "field/choice.hpp"

#include <pmns/error.hpp>

#include "parameters/registry.hpp"
#include "simd/rounding.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"

namespace pmns::detail {

std::unique_ptr<Backend> integer_backend(const mpz_class& modulus, Method method,
                                         const BackendOptions& options) {
  if (modulus <= 0) {
    throw Error(
        formatted("the modulus is {}, and must be at least 1", modulus == 0 ? "zero" : "negative"));
  }
  const std::size_t bits = mpz_sizeinbase(modulus.get_mpz_t(), 2);
  if (bits > kMaxFieldBits) {
    throw Error(formatted("the modulus has {} bits, over the limit of {}", bits, kMaxFieldBits));
  }
  if (method == Method::automatic) return fastest_backend(modulus, options);

  const IntegerMethod& named = integer_method(method);
  if (bits > index(named.spec.max_bits)) {
    throw Error(formatted("{} reaches {} bits and the modulus has {}; auto takes any modulus",
                          named.spec.name, named.spec.max_bits, bits));
  }
  const DefaultRounding rounding;
  Attempt attempt = named.make(modulus, options);
  if (attempt.backend == nullptr) {
    throw Error(formatted("{} {}; auto takes any modulus", named.spec.name, attempt.obstacle));
  }
  return std::move(attempt.backend);
}

}  // namespace pmns::detail
