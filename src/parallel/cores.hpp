#pragma once
#include <filesystem>

namespace pmns::detail {

/// The cores that the calling thread may use: its affinity mask, capped by its cgroup's CPU quota.
int available_cores();

/// Whole cores in the tightest quota of the groups that `membership` lists, and of their ancestors.
int quota_cores(const std::filesystem::path& membership, const std::filesystem::path& root);

/// Pins the calling thread to the index-th core that the process started with, wrapping round.
void pin_to_core(int index);

}  // namespace pmns::detail
