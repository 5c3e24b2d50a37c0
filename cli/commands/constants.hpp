#pragma once
#include <pmns/parameters.hpp>
#include <string>

namespace pmns::cli {

/// What `pmns verify --full` adds: every constant of a system, as assignments that Python reads.
std::string list_constants(const Parameters& parameters);

}  // namespace pmns::cli
