#include "parallel/openmp.hpp"

#include <omp.h>

#include "parallel/cores.hpp"
#include "parallel/exchange.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {

bool run_with_openmp(const Job& job, Exchange& exchange, bool pin, Profile* profile) {
  if (omp_in_parallel() != 0) return false;
  const int threads = exchange.parts();
  bool done = false;
#pragma omp parallel num_threads(threads)
  if (omp_get_num_threads() == threads) {
    const int index = omp_get_thread_num();
    thread_local bool pinned = false;
    if (pin && index != 0 && !pinned) {
      pin_to_core(index);
      pinned = true;
    }
    const DefaultRounding rounding;
    const Part part{index, threads, &exchange, index == 0 ? profile : nullptr};
    if (part.profile != nullptr) lap(part, Phase::waiting);
    job.run(job, part);
    arrive(part);
    wait(part);
    if (index == 0) done = true;
  }
  return done;
}

}  // namespace pmns::detail
