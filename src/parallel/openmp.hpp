#pragma once
#include "parallel/job.hpp"

namespace pmns::detail {

/// Runs a job in one parallel region. Returns false, having run nothing, if OpenMP grants fewer
/// threads, as it does inside another region.
bool run_with_openmp(const Job& job, int threads, bool pin, Profile* profile);

}  // namespace pmns::detail
