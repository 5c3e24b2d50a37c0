#include "bench/entrant.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <chrono>
#include <numeric>
#include <pmns/error.hpp>

#include "bench/contestants/baselines.hpp"
#include "core/tuning.hpp"
#include "parallel/cores.hpp"
#include "simd/isa.hpp"

namespace pmns::bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Holds the calling thread, and as many OpenMP threads as asked, to a core each. The caller is let
// go afterwards, or the next field would count one core.
class Pinning {
 public:
  explicit Pinning(int openmp_threads) {
    sched_getaffinity(0, sizeof before_, &before_);
#pragma omp parallel num_threads(openmp_threads)
    detail::pin_to_core(omp_get_thread_num());
  }
  Pinning(const Pinning&) = delete;
  ~Pinning() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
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
  std::shared_ptr<Pinning> pinning;
  if (spec_.threads > 1 && !oversubscribed_) {
    const bool openmp = is_batch(spec_.op) || spec_.scheduler == Scheduler::openmp;
    pinning = std::make_shared<Pinning>(openmp ? spec_.threads : 1);
  }
  if (!is_power(spec_.op)) run_for(contestant, spec_.threads > 1 ? 2000us : 300us);
  return pinning;
}

Trial Entrant::trial() const {
  return {.name = spec_.name(),
          .operations = spec_.chains(),
          .slow = is_power(spec_.op) && spec_.subject.bits() > 4096,
          .run = [this](long steps) { contestant_->run(steps); },
          .prepare = [this] { return prepare(*contestant_); }};
}

std::optional<Phases> Entrant::phases(double total) const {
  if (!parameters_ || !has_phases(spec_.op)) return std::nullopt;
  detail::Profile profile;
  const auto contestant = field_contestant(make_field(&profile), operands_);
  const auto pinning = prepare(*contestant);

  // As for the total, the least disturbed of several short rounds counts.
  const auto steps = static_cast<long>(5e5 / total) + 1;
  std::optional<detail::Profile> best;
  for (int round = 0; round < 60; ++round) {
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
