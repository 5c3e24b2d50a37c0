#pragma once
#include <pthread.h>
#include <sched.h>

#include <filesystem>

namespace pmns::detail {

using Cores = cpu_set_t;

/// Where the calling thread's workers may run: its own affinity mask. With OMP_PROC_BIND that mask
/// is OpenMP's doing, and all the cores of the process count instead.
Cores allowed_cores();

/// How many those are, capped by the cgroup's CPU quota.
int available_cores();

/// Whole cores in the tightest quota of the groups that `membership` lists, and of their ancestors.
int quota_cores(const std::filesystem::path& membership, const std::filesystem::path& root);

/// The index-th core that the process started with, wrapping round.
Cores nth_core(int index);

/// Does nothing where the system refuses.
void confine(pthread_t thread, const Cores& cores);

inline void pin_to_core(int index) { confine(pthread_self(), nth_core(index)); }

}  // namespace pmns::detail
