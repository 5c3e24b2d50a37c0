// The curves that need no definition, and the systems of their fields.
#pragma once
#include <pmns/curves.hpp>

namespace pmns::detail::curves {

/// An unknown name is an Error that lists the valid ones.
CurveSpec named_spec(std::string_view name);

/// Verified, like any other. Empty unless p is the prime of a named curve.
std::optional<Parameters> built_in_system(const mpz_class& p);

/// What a curve of the BLS12 family with b = 1 offers.
struct BlsStructure {
  mpz_class seed_squared;
  mpz_class beta;  ///< A point is in the subgroup just if seed^2 (x, y) = (beta x, -y).
};

/// Empty unless the curve is BLS12-377, with any generator of its subgroup.
std::optional<BlsStructure> bls_structure(const CurveSpec& spec);

}  // namespace pmns::detail::curves
