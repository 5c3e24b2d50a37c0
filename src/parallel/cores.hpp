#pragma once

namespace pmns::detail {

/// The cores that this process may use: its affinity mask, capped by its cgroup's CPU quota.
int available_cores();

/// Pins the calling thread to the index-th core of its affinity mask, wrapping round.
void pin_to_core(int index);

}  // namespace pmns::detail
