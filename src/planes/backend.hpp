// The back end of every PMNS method. An element is planes of balanced digits, so addition and
// conversion are written once, and a method brings only its Engine.
#pragma once
#include <memory>

#include "backend/backend.hpp"
#include "planes/method.hpp"

namespace pmns::detail {

/// The system is verified, and is of this method.
std::unique_ptr<Backend> make_pmns_backend(const PmnsMethod& method, const System& system,
                                           const BackendOptions& options);

}  // namespace pmns::detail
