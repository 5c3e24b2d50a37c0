#pragma once
#include "parallel/job.hpp"

namespace pmns::detail {

/// Runs a job in one parallel region. OpenMP's own barrier is not used inside it: that cannot be
/// split, and spins for milliseconds while another process has the core. Returns false, having run
/// nothing, if OpenMP grants fewer threads, as it does inside another region.
bool run_with_openmp(const Job& job, Exchange& exchange, bool pin, Profile* profile);

}  // namespace pmns::detail
