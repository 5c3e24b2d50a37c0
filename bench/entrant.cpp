#include "bench/entrant.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <chrono>
#include <numeric>
#include <pmns/error.hpp>

#include "bench/contestants/baselines.hpp"
#include "field/tuned.hpp"
#include "parallel/cores.hpp"
#include "simd/features.hpp"

namespace pmns::bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// The threads of one sample. Pinning gives the caller, and each OpenMP thread, a core of its own.
// Afterwards the caller is let go, or the next field would count one core. The OpenMP threads are
// dismissed, or they would spin through the samples of the next contestants.
class Placement {
 public:
  Placement(int openmp_threads, bool pin) : openmp_(openmp_threads > 1) {
    sched_getaffinity(0, sizeof before_, &before_);
#pragma omp parallel num_threads(openmp_threads)
    if (pin) detail::pin_to_core(omp_get_thread_num());
  }

  Placement(const Placement&) = delete;

  ~Placement() {
    if (openmp_) omp_pause_resource_all(omp_pause_soft);
    sched_setaffinity(0, sizeof before_, &before_);
  }

 private:
  bool openmp_;
  cpu_set_t before_{};
};

void run_for(Contestant& contestant, Clock::duration duration) {
  const auto end = Clock::now() + duration;
  for (long steps = 1; Clock::now() < end; steps += steps / 4 + 1) contestant.run(steps);
}

// The nanoseconds that one lap adds to a profile.
double lap_cost() {
  constexpr int kLaps = 200;
  double least = 1e9;
  for (int round = 0; round < 10; ++round) {
    detail::Profile profile;
    profile.start();
    for (int i = 0; i < kLaps; ++i) profile.lap(detail::Phase::product);
    least = std::min(least, profile.nanoseconds[0] / kLaps);
  }
  return least;
}

double sum(const Phases& phases) { return std::accumulate(phases.begin(), phases.end(), 0.0); }

}  // namespace

Entrant::Entrant(const Case& spec, Store& store)
    : spec_(spec), operands_(spec), oversubscribed_(spec.threads > detail::available_cores()) {
  if (!is_pmns(spec.method)) {
    contestant_ = baseline_contestant(spec, operands_);
    return;
  }
  if (spec.isa && detail::usable_isa(*spec.isa) != *spec.isa) {
    throw Error(fmt::format("this CPU or PMNS_ISA rules out {}", to_string(*spec.isa)));
  }
  parameters_ = store.parameters(spec);
  const Field field = make_field(nullptr);
  const bool alone = spec.op == Op::add || is_conversion(spec.op);
  setup_ = {.method = field.method(),
            .n = parameters_->n(),
            .isa = field.isa(),
            .splits = detail::splits_in_use(field),
            .threads = is_batch(spec.op) ? spec.threads
                       : alone           ? 1
                                         : detail::threads_per_multiplication(field)};
  contestant_ = field_contestant(field, operands_);
}

Field Entrant::make_field(detail::Profile* profile) const {
  return detail::tuned_field(*parameters_,
                             {.threads = spec_.threads,
                              .scheduler = spec_.scheduler,
                              .isa = spec_.isa.value_or(Isa::avx512)},
                             {.splits = spec_.splits,
                              .always_partition = spec_.always_partition,
                              .pin = !oversubscribed_,
                              .profile = profile});
}

// Refills the caches after another contestant's turn, and wakes any sleeping threads.
std::shared_ptr<void> Entrant::prepare(Contestant& contestant) const {
  std::shared_ptr<Placement> placement;
  if (spec_.threads > 1) {
    const bool openmp = is_batch(spec_.op) || spec_.scheduler == Scheduler::openmp;
    placement = std::make_shared<Placement>(openmp ? spec_.threads : 1,
                                            !oversubscribed_ && !is_batch(spec_.op));
  }
  if (!is_power(spec_.op)) run_for(contestant, spec_.threads > 1 ? 300us : 60us);
  return placement;
}

Trial Entrant::trial() const {
  return {.name = spec_.name(),
          .operations = spec_.chains(),
          .run = [this](long steps) { contestant_->run(steps); },
          .prepare = [this] { return prepare(*contestant_); }};
}

std::optional<Phases> Entrant::phases(double total) const {
  if (!parameters_ || !has_phases(spec_.op)) return std::nullopt;
  detail::Profile profile;
  const auto contestant = field_contestant(make_field(&profile), operands_);
  const auto placement = prepare(*contestant);

  // As for the total, the least disturbed of several short rounds counts.
  const auto steps = static_cast<long>(1e5 / total) + 1;
  std::optional<detail::Profile> best;
  for (int round = 0; round < 400; ++round) {
    profile = {};
    contestant->run(steps);
    if (!best || sum(profile.nanoseconds) < sum(best->nanoseconds)) best = profile;
  }

  Phases phases = best->nanoseconds;
  const auto in_use = std::count_if(phases.begin(), phases.end(), [](double t) { return t > 0; });
  if (in_use == 0) return std::nullopt;
  const double clock = lap_cost() * static_cast<double>(best->laps) / static_cast<double>(in_use);
  for (double& time : phases) time = std::max(time - clock, time / 10);
  const double scale = total / sum(phases);
  for (double& time : phases) time *= scale;
  return phases;
}

}  // namespace pmns::bench
