// The interface of pmns::gen, the only part that needs FLINT.
#pragma once
#include <gmpxx.h>
#include <pmns/export.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <pmns/error.hpp>
#include <pmns/parameters.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace pmns {

struct GenerateOptions {
  Method method = Method::automatic;
  std::optional<int> n{};            ///< The degree of E. Unset: the fastest.
  bool least_n = false;              ///< Look for the least n instead of the fastest.
  std::string external{};            ///< E, as in "X^189 - 2". Empty: search for one.
  std::optional<int> delta{};        ///< Unset: as many additions as cost nothing, up to 7.
  std::vector<mpz_class> factors{};  ///< The prime factors of a composite, with repeats
  /// With one method, a seed gives the same system on every CPU. `automatic` chooses by the CPU.
  std::uint64_t seed = 0;
  /// Called now and then with the stage and the fraction of it done. It may throw to cancel.
  std::function<void(std::string_view stage, double done)> progress{};
  /// The root of E to use. Without E, the least n for which gamma^n is small gives X^n - lambda.
  std::optional<mpz_class> gamma{};
};

/// A number system for an odd prime, or a product of known odd primes, of up to kMaxModulusBits.
PMNS_API Parameters generate(const mpz_class& modulus, const GenerateOptions& options = {});

}  // namespace pmns
