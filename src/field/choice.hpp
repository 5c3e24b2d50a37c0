// Which integer method serves a Field.
#pragma once
#include <memory>

#include "choice/fastest.hpp"

namespace pmns::detail {

/// The fastest within the limits of a Field, or that of a named method. What cannot be is an Error.
std::unique_ptr<Backend> integer_backend(const mpz_class& modulus, Method method,
                                         const BackendOptions& options);

}  // namespace pmns::detail
