#include "bench/entrant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <sched.h>

#include <chrono>
#include <numeric>
#include <pmns/error.hpp>

#include "bench/contestants/baselines.hpp"
#include "bench/contestants/library.hpp"
#include "bench/contestants/pieces.hpp"
#include "bench/memory.hpp"
#include "field/tuned.hpp"
#include "parallel/cores.hpp"
#include "parallel/tally.hpp"
#include "simd/features.hpp"
#include "support/witness.hpp"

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

int openmp_grant(int wanted) {
  const Placement placement(wanted, false);
  int granted = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : granted)
  ++granted;
  return granted;
}

class Witnessing {
 public:
  explicit Witnessing(std::set<std::string_view>& names) { detail::witness = &names; }
  Witnessing(const Witnessing&) = delete;
  ~Witnessing() { detail::witness = nullptr; }
};

void run_for(const std::function<void(long steps)>& run, Clock::duration duration) {
  const auto end = Clock::now() + duration;
  for (long steps = 1; Clock::now() < end; steps += steps / 4 + 1) run(steps);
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

Setup setup_of(const Field& field, const std::optional<Parameters>& parameters) {
  const std::string method(to_string(field.method()));
  return {.method = method,
          .arithmetic = method,
          .n = parameters ? parameters->n() : 0,
          .isa = field.isa(),
          .splits = detail::splits_in_use(field)};
}

}  // namespace

Entrant::Entrant(const Case& spec, Store& store)
    : spec_(spec),
      operands_(store.operands(spec)),
      oversubscribed_(spec.piece != Piece::share && spec.threads > detail::available_cores()) {
  if (spec.piece != Piece::whole) {
    enter_piece(store);
    return;
  }
  const int granted = spec.threads > 1 && uses_openmp() ? openmp_grant(spec.threads) : spec.threads;
  openmp_suffices_ = granted == spec.threads;
  if (is_baseline(spec.method)) {
    // Our batch would be compared with a baseline on fewer threads.
    if (!openmp_suffices_) {
      throw Error(fmt::format("OpenMP grants {} of {} threads", granted, spec.threads));
    }
    contestant_ = baseline_contestant(spec, *operands_);
  } else if (const std::string why = method_obstacle(spec); !why.empty()) {
    throw Error(why);
  } else if (is_function(spec.op)) {
    contestant_ = function_contestant(*operands_);
    setup_ = {.arithmetic = "gmp",
              .isa = detail::usable_isa(),
              .threads = is_batch(spec.op) ? spec.threads : 1};
  } else if (is_rsa(spec.op)) {
    enter_rsa(store);
  } else {
    enter_field(store);
  }
}

void Entrant::enter_field(Store& store) {
  if (spec_.isa && detail::usable_isa(*spec_.isa) != *spec_.isa) {
    throw Error(fmt::format("this CPU or PMNS_ISA rules out {}", to_string(*spec_.isa)));
  }
  if (is_pmns(spec_.method)) parameters_ = store.parameters(spec_);
  const auto make = field_maker(nullptr);
  const auto start = Clock::now();
  const Field field = make();
  setup_ns_ = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
  setup_ = setup_of(field, parameters_);
  setup_->threads = is_batch(spec_.op)    ? spec_.threads
                    : is_serial(spec_.op) ? 1
                                          : detail::threads_per_multiplication(field);
  shares_products_ = !is_batch(spec_.op) && setup_->threads > 1;
  contestant_ = field_contestant(
      spec_.op == Op::setup ? make : [field] { return field; }, *operands_);
}

void Entrant::enter_piece(Store& store) {
  if (const std::string why = method_obstacle(spec_); !why.empty()) throw Error(why);
  const PieceRunner runner = piece_runner(spec_, store.parameters(spec_), *operands_);
  piece_ = runner.run;
  setup_ = {.splits = runner.splits};
}

// The row describes the field of the second prime, which is no shorter in a seeded key.
void Entrant::enter_rsa(Store& store) {
  const Integers& primes = operands_->factors;
  const mpz_class& d = operands_->exponent;
  if (is_pmns(spec_.method)) {
    const auto system = [&](std::size_t i) {
      Case half = spec_;
      half.subject = {.name = fmt::format("{}-{}", spec_.subject.name, i),
                      .modulus = primes[i],
                      .cacheable = spec_.subject.cacheable};
      return store.parameters(half);
    };
    const Parameters p = system(0), q = system(1);
    contestant_ = rsa_contestant(RsaKey(p, q, d, spec_.threads), *operands_);
    setup_ = setup_of(Field(q), q);
  } else {
    contestant_ = rsa_contestant(RsaKey(primes[0], primes[1], d, spec_.threads), *operands_);
    setup_ = setup_of(Field(primes[1]), std::nullopt);
  }
  setup_->threads = is_batch(spec_.op) ? spec_.threads : 1;
}

std::function<Field()> Entrant::field_maker(detail::Profile* profile) const {
  const FieldOptions options{.threads = spec_.threads,
                             .scheduler = spec_.scheduler,
                             .isa = spec_.isa.value_or(Isa::avx512),
                             .method = parameters_ || spec_.method == kField
                                           ? Method::automatic
                                           : parse_method(spec_.method)};
  const detail::Tuning tuning{.splits = spec_.splits,
                              .always_partition = spec_.always_partition,
                              .pin = !oversubscribed_,
                              .profile = profile};
  return [parameters = parameters_, modulus = spec_.subject.modulus, options, tuning] {
    return parameters ? detail::tuned_field(*parameters, options, tuning)
                      : detail::tuned_field(modulus, options, tuning);
  };
}

bool Entrant::uses_openmp() const {
  return (is_baseline(spec_.method) && spec_.method != kGmpLimbs) ||
         spec_.scheduler == Scheduler::openmp;
}

// Refills the caches after another contestant's turn, and wakes any sleeping threads.
std::shared_ptr<void> Entrant::prepare(Contestant& contestant) const {
  std::shared_ptr<Placement> placement;
  if (spec_.threads > 1) {
    // The library's pool follows the caller's affinity, so a caller that may use it stays free.
    const bool openmp_batch = !setup_ && uses_openmp();
    placement = std::make_shared<Placement>(uses_openmp() ? spec_.threads : 1,
                                            !oversubscribed_ && (openmp_batch || shares_products_));
  }
  const bool long_step = is_long(spec_.op) || is_algorithm(spec_.op);
  if (!long_step)
    run_for([&](long steps) { contestant.run(steps); }, spec_.threads > 1 ? 300us : 60us);
  contestant.turn();
  return placement;
}

std::shared_ptr<void> Entrant::prepare_piece() const {
  const bool team = spec_.piece == Piece::exchange;
  auto placement = std::make_shared<Placement>(team && uses_openmp() ? spec_.threads : 1, team);
  run_for(piece_, team ? 300us : 60us);
  return placement;
}

void Entrant::run_observed(long steps) {
  const Witnessing witnessing(arithmetics_);
  detail::tally() = tally_;
  contestant_->run(steps);
  tally_ = detail::tally();
}

double Entrant::fell_back() const {
  const long requests = tally_.shared + tally_.alone;
  return requests == 0 ? 0 : static_cast<double>(tally_.alone) / static_cast<double>(requests);
}

std::optional<Setup> Entrant::setup() const {
  std::optional<Setup> setup = setup_;
  if (!setup) return setup;
  if (!arithmetics_.empty()) setup->arithmetic = fmt::format("{}", fmt::join(arithmetics_, "+"));
  setup->threads = std::max(setup->threads, tally_.most_threads);
  // A batch too small to share asks for no threads, and OpenMP may grant too few.
  const bool asked = tally_.shared + tally_.alone > 0;
  if (!asked || !openmp_suffices_) setup->threads = tally_.most_threads;
  return setup;
}

Trial Entrant::trial() {
  if (piece_)
    return {.name = spec_.name(), .run = piece_, .prepare = [this] { return prepare_piece(); }};
  return {.name = spec_.name(),
          .operations = spec_.items(),
          .run = [this](long steps) { run_observed(steps); },
          .prepare = [this] { return prepare(*contestant_); }};
}

std::optional<double> Entrant::peak() const {
  contestant_->turn();
  return peak_bytes([&] { contestant_->run(1); });
}

std::optional<Phases> Entrant::phases(double total) const {
  if (!parameters_ || !has_phases(spec_.op)) return std::nullopt;
  detail::Profile profile;
  const auto contestant = field_contestant(field_maker(&profile), *operands_);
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
