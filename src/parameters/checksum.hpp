#pragma once
#include <pmns/parameters.hpp>
#include <string>

namespace pmns::detail {

/// The checksum of a parameter file of version 1, as 16 hex digits. It notices an edit that leaves
/// a valid system, and is no defence against a forger.
///
/// It is frozen, because users' files hold its results. It depends on the values alone, and shares
/// no code with the writer, which is free to change its layout and add keys. To cover a new value,
/// add a version.
std::string version_1_checksum(const System& system);

}  // namespace pmns::detail
