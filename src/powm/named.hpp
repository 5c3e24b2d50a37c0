// The residue systems that are built in, for the named primes that gain from one.
#pragma once
#include "backend/backend.hpp"

namespace pmns::detail {

/// All of them, for a test to verify.
std::vector<System> named_systems();

/// Whether mont52 or mont29 is faster than such a system for a prime of that many limbs.
inline bool loses_to_integers(const Features& features, std::size_t limbs) {
  return features.avx2 && limbs < 16;
}

/// The back end of such a prime, or null if there is none that suits these features. It is made
/// once and never freed. If an exponent of that many bits would not pay for making it, only one
/// that exists is given. Of any other modulus, only the length shows, and whether its second limb
/// from the top is that of such a prime.
std::shared_ptr<const Backend> named_backend(LimbSpan modulus, const Features& features,
                                             std::size_t exponent_bits = SIZE_MAX);

}  // namespace pmns::detail
