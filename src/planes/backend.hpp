// The back end of the PMNS methods whose elements are planes of balanced digits. Addition and
// conversion are written once, and a method brings only its Engine.
#pragma once
#include <memory>

#include "backend/backend.hpp"
#include "planes/method.hpp"

namespace pmns::detail {

std::unique_ptr<Backend> make_planes_backend(const PmnsMethod& method, const System& system,
                                             const BackendOptions& options);

}  // namespace pmns::detail
