// The text of a parameter file of version 1. It is frozen, because users' files hold its checksums:
// to write a new value or layout, add a version.
#pragma once
#include <pmns/parameters.hpp>

namespace pmns::detail {

inline constexpr std::string_view kParameterFormat = "pmns-parameters";

std::string version_1_text(const System& system);

/// 16 hex digits, which depend on the values alone. It notices an edit that leaves a valid system,
/// and is no defence against a forger.
std::string version_1_checksum(const System& system);

}  // namespace pmns::detail
