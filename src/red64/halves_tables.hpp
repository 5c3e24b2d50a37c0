#pragma once
#include <memory>
#include <pmns/parameters.hpp>

#include "math/polynomial.hpp"
#include "red64/halves_system.hpp"

namespace pmns::detail {

/// For a verified one-word system, whose G is `rows`. Null unless n, E and the bounds suit halves.
std::shared_ptr<HalvesSystem> make_halves_system(const System& system, const Matrix& rows);

}  // namespace pmns::detail
