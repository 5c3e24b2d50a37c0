// Self-contained C for one number system. docs/emit.md describes it.
#pragma once
#include <pmns/parameters.hpp>

namespace pmns::cli {

/// Throws unless C names may start with it.
void check_prefix(std::string_view prefix);

/// Any method but red64 and toeplitz is an Error.
std::string emit_c(const Parameters& parameters, std::string_view prefix);

}  // namespace pmns::cli
