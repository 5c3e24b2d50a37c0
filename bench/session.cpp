#include "bench/session.hpp"

#include <fmt/ranges.h>
#include <omp.h>

#include <chrono>
#include <deque>

#include "bench/compare.hpp"
#include "bench/contestants/baselines.hpp"
#include "bench/contestants/library.hpp"
#include "bench/memory.hpp"
#include "field/state.hpp"
#include "parallel/cores.hpp"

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

void run_for(const std::function<void(long steps)>& run, Clock::duration duration) {
  const auto end = Clock::now() + duration;
  for (long steps = 1; Clock::now() < end; steps += steps / 4 + 1) run(steps);
}

Setup setup_of(const Field& field, const std::optional<Parameters>& parameters) {
  const std::string method(to_string(field.method()));
  return {.method = method,
          .arithmetic = method,
          .n = parameters ? parameters->n() : 0,
          .isa = field.isa(),
          .splits = detail::backend_of(field).traits().splits};
}

}  // namespace

Entrant::Entrant(const Case& spec, Store& store)
    : row_{.spec = spec,
           .oversubscribed =
               spec.piece != Piece::share && spec.threads > detail::available_cores()},
      operands_(store.operands(spec)) {
  if (const std::string why = is_baseline(spec.method) ? "" : method_obstacle(spec); !why.empty()) {
    throw Error(why);
  }
  if (spec.piece != Piece::whole) {
    const PieceRunner runner = piece_runner(spec, store.parameters(spec), *operands_);
    piece_ = runner.run;
    row_.setup = {.splits = runner.splits};
    pins_ = true;
    return;
  }
  const int granted = spec.threads > 1 && uses_openmp() ? openmp_grant(spec.threads) : spec.threads;
  openmp_suffices_ = granted == spec.threads;
  if (is_baseline(spec.method)) {
    // Our batch would be compared with a baseline on fewer threads.
    if (!openmp_suffices_) {
      refuse("OpenMP grants {} of {} threads", granted, spec.threads);
    }
    contestant_ = baseline_contestant(spec, *operands_);
    pins_ = uses_openmp();
  } else if (is_function(spec.op)) {
    contestant_ = function_contestant(*operands_);
    row_.setup = {.arithmetic = "gmp",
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
    refuse("this CPU or PMNS_ISA rules out {}", to_string(*spec_.isa));
  }
  if (is_pmns(spec_.method)) parameters_ = store.parameters(spec_);
  const bool named = !parameters_ && spec_.method != kField;
  const FieldOptions options{.threads = spec_.threads,
                             .scheduler = spec_.scheduler,
                             .isa = spec_.isa.value_or(Isa::avx512),
                             .method = named ? parse_method(spec_.method) : Method::automatic};
  const detail::Tuning tuning{.splits = spec_.splits,
                              .always_partition = spec_.always_partition,
                              .pin = !row_.oversubscribed,
                              .unnamed = true};
  const std::function<Field()> make = [this, options, tuning] {
    return parameters_ ? detail::tuned_field(*parameters_, options, tuning)
                       : detail::tuned_field(spec_.subject.modulus, options, tuning);
  };
  const auto start = Clock::now();
  const Field field = make();
  row_.setup_ns = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
  row_.setup = setup_of(field, parameters_);
  row_.setup->threads = is_batch(spec_.op)    ? spec_.threads
                        : is_serial(spec_.op) ? 1
                                              : detail::backend_of(field).traits().parts;
  // The library's pool follows the caller's affinity, so a caller that may use it stays free.
  pins_ = !is_batch(spec_.op) && row_.setup->threads > 1;
  contestant_ = field_contestant(
      spec_.op == Op::setup ? make : [field] { return field; }, *operands_);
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
    row_.setup = setup_of(Field(q), q);
  } else {
    contestant_ = rsa_contestant(RsaKey(primes[0], primes[1], d, spec_.threads), *operands_);
    row_.setup = setup_of(Field(primes[1]), std::nullopt);
  }
  row_.setup->threads = is_batch(spec_.op) ? spec_.threads : 1;
}

bool Entrant::uses_openmp() const {
  return (is_baseline(spec_.method) && spec_.method != kGmpLimbs) ||
         spec_.scheduler == Scheduler::openmp;
}

// Refills the caches after another contestant's turn, and wakes any sleeping threads.
std::shared_ptr<void> Entrant::prepare() const {
  const bool team = spec_.threads > 1 && spec_.piece != Piece::share;
  std::shared_ptr<Placement> placement;
  if (team) {
    placement = std::make_shared<Placement>(uses_openmp() ? spec_.threads : 1,
                                            pins_ && !row_.oversubscribed);
  }
  if (!is_long(spec_.op) && !is_algorithm(spec_.op)) {
    run_for([&](long steps) { piece_ ? piece_(steps) : contestant_->run(steps); },
            team ? 300us : 60us);
  }
  if (contestant_) contestant_->turn();
  return placement;
}

Trial Entrant::trial() {
  const auto run = [this](long steps) { tally_.watch([&] { contestant_->run(steps); }); };
  return {spec_.name(), spec_.items(), piece_ ? piece_ : run, [this] { return prepare(); }};
}

Row Entrant::finish(const Timing& timing, Extras extras) {
  Row row = row_;
  row.timing = timing;
  if (piece_) return row;
  const long asked = tally_.together + tally_.alone;
  if (asked > 0) row.fell_back = static_cast<double>(tally_.alone) / static_cast<double>(asked);
  if (auto& setup = row.setup) {
    if (!tally_.arithmetics.empty())
      setup->arithmetic = fmt::to_string(fmt::join(tally_.arithmetics, "+"));
    // A batch too small to share asks for no threads, and OpenMP may grant too few.
    setup->threads =
        std::max(asked > 0 && openmp_suffices_ ? setup->threads : 1, tally_.most_threads);
  }
  row.kept_bytes = contestant_->kept();
  if (extras.memory) {
    contestant_->turn();
    row.peak_bytes = peak_bytes([&] { contestant_->run(1); });
  }
  row.wrong = !contestant_->agrees_with_gmp();
  if (row.wrong) {
    row.skipped = "WRONG: its result differs from GMP's";
    row.timing.reset();
  } else if (extras.phases && parameters_ && has_phases(spec_.op)) {
    row.phases =
        phases_of(spec_, *parameters_, *operands_, timing.least, [this] { return prepare(); });
  }
  return row;
}

Rows Session::measure(const std::vector<Case>& cases, Extras extras) {
  Rows rows;
  std::deque<Entrant> entrants;
  std::vector<std::size_t> row_of;
  std::vector<Trial> trials;
  for (const Case& spec : cases) {
    if (find_row(rows, spec) != nullptr) continue;
    rows.push_back({.spec = spec});
    try {
      trials.push_back(entrants.emplace_back(spec, store).trial());
      row_of.push_back(rows.size() - 1);
    } catch (const Error& error) {
      // Field(n)'s advice would mislead here, where "auto" is a PMNS.
      const std::string_view why = error.what();
      rows.back().skipped = why.substr(0, why.find("; auto takes any modulus"));
    }
  }

  const std::vector<std::optional<Timing>> timings = timer.run(trials);
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (!timings[i]) continue;
    progress("checking against GMP", static_cast<double>(i) / static_cast<double>(timings.size()));
    rows[row_of[i]] = entrants[i].finish(*timings[i], extras);
  }
  std::erase_if(rows, [](const Row& row) { return !row.timing && row.skipped.empty(); });
  compare(rows);
  return rows;
}

}  // namespace pmns::bench
