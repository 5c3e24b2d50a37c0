// Which integer method serves a modulus.
#pragma once
#include <memory>

#include "backend/backend.hpp"

namespace pmns::detail {

/// The fastest back end for a positive modulus of any size.
std::unique_ptr<Backend> fastest_backend(const mpz_class& modulus, const BackendOptions& options);

/// The same within the limits of a Field, or that of a named method. What cannot be is an Error.
std::unique_ptr<Backend> integer_backend(const mpz_class& modulus, Method method,
                                         const BackendOptions& options);

}  // namespace pmns::detail
