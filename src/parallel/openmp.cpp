#include "parallel/openmp.hpp"

#include <omp.h>

#include "parallel/cores.hpp"
#include "parallel/crew.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

class Barrier final : public Exchange {
 public:
  void arrive(int /*index*/) override {}
  void wait(int /*index*/) override {
#pragma omp barrier
  }
};

}  // namespace

bool run_with_openmp(const Job& job, int threads, bool pin, Profile* profile) {
  if (omp_in_parallel() != 0) return false;
  Barrier barrier;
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
    const Part part{index, threads, &barrier, index == 0 ? profile : nullptr};
    if (part.profile != nullptr) lap(part, Phase::waiting);
    job.run(job, part);
    if (index == 0) done = true;
  }
  return done;
}

}  // namespace pmns::detail
