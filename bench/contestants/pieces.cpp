#include <numeric>

#include "bench/contestants/library.hpp"
#include "parallel/dispatcher.hpp"
#include "parameters/registry.hpp"
#include "pmns/planes.hpp"

namespace pmns::bench {
namespace {

using namespace detail;

std::unique_ptr<Engine> engine_for(const Case& spec, const Parameters& parameters) {
  const auto make = pmns_method(parameters.method()).make_engine;
  if (make == nullptr) return nullptr;
  return make(parameters.system(),
              {usable_features(spec.isa.value_or(Isa::avx512)),
               {spec.threads, spec.scheduler},
               {.splits = spec.splits, .always_partition = spec.always_partition}});
}

// One multiplication of the operands, with no field around it.
struct BareJob {
  BareJob(std::unique_ptr<Engine> of, const Field& field, const Operands& operands)
      : engine(std::move(of)),
        a(to_digits(field.coefficients(field.from_integer(operands.starts[0])), engine->layout)),
        b(to_digits(field.coefficients(field.from_integer(operands.operand)), engine->layout)),
        job{engine->run,
            engine->system,
            r.data(),
            a.data(),
            operands.op == Op::sqr ? nullptr : b.data(),
            scratch.data(),
            false} {}

  std::unique_ptr<Engine> engine;
  Buffer a, b, r = a, scratch{index(engine->scratch_words)};
  Job job;
};

// Stands between the first part of a job and the others, if there are any, and times it.
struct Stopwatch final : Exchange {
  static constexpr std::size_t kWaiting = 3;

  void lap(std::size_t phase) {
    const auto before = std::exchange(last, SteadyClock::now());
    times[phase] += std::chrono::duration<double, std::nano>(last - before).count();
    ++laps[phase];
  }
  void arrive(int part) override {
    if (others != nullptr) others->arrive(part);
  }
  void finish(int part, Phase phase, bool wait) override {
    lap(static_cast<std::size_t>(phase));
    if (!wait || others == nullptr) return;
    others->finish(part, phase, wait);
    lap(kWaiting);
  }
  [[nodiscard]] double total() const { return std::accumulate(times.begin(), times.end(), 0.0); }

  // A job whose system is a stopwatch.
  static void run(const Job& outer, const Part& part) {
    auto& self = *static_cast<Stopwatch*>(const_cast<void*>(outer.system));
    if (part.index == 0) self.others = part.exchange;
    self.job->run(*self.job, {part.index, part.count, part.index == 0 ? &self : part.exchange});
  }

  const Job* job = nullptr;
  alignas(128) Exchange* others = nullptr;  // Only the first part touches what follows.
  SteadyClock::time_point last = SteadyClock::now();
  Phases times{}, laps{};
};

// As for any time, the least disturbed of many short rounds counts.
template <class Round>
Stopwatch quietest(const Round& round) {
  std::vector<Stopwatch> watches(400);
  for (Stopwatch& watch : watches) {
    watch.last = SteadyClock::now();
    round(watch);
  }
  return std::ranges::min(watches, {}, &Stopwatch::total);
}

// The traffic of the word kernels with no arithmetic, on the real scheduler. Three times, as for
// the product, the quotient and the result, each thread reads a whole vector that all have written,
// writes its columns of the next, and waits for the others.
class BareExchange {
 public:
  BareExchange(const Layout& layout, const Case& spec)
      : words_(static_cast<int>(words_of(layout))),
        vectors_(index(3 * words_)),
        dispatcher_({spec.threads, spec.scheduler}, true, true) {}

  void run(long steps) {
    const Job job{pass_round, &words_, nullptr, nullptr, nullptr, vectors_.data(), false};
    for (long i = 0; i < steps; ++i) dispatcher_.run(job);
  }

 private:
  static void pass_round(const Job& job, const Part& part) {
    const std::ptrdiff_t words = *static_cast<const int*>(job.system);
    const std::ptrdiff_t lines = words / kLine;
    for (int stage = 0; stage < 3; ++stage) {
      const Word* from = job.shared + stage * words;
      Word* to = job.shared + (stage + 1) % 3 * words;
      Word seen = 0;
      for (std::ptrdiff_t i = 0; i < lines; ++i) seen ^= from[i * kLine];
      const std::ptrdiff_t last = lines * (part.index + 1) / part.count;
      for (std::ptrdiff_t i = lines * part.index / part.count; i < last; ++i) {
        to[i * kLine] = ~seen;
      }
      if (stage == 2) return;  // The scheduler waits for the result.
      part.exchange->arrive(part.index);
      part.exchange->finish(part.index, Phase::product, true);
    }
  }

  int words_;
  Buffer vectors_;
  Dispatcher dispatcher_;
};

}  // namespace

PieceRunner piece_runner(const Case& spec, const Parameters& parameters, const Operands& operands) {
  auto engine = engine_for(spec, parameters);
  if (engine == nullptr || engine->parts != spec.threads)
    throw Error("it keeps a multiplication on one thread");
  const std::string splits = engine->splits;
  if (spec.piece == Piece::exchange) {
    const auto exchange = std::make_shared<BareExchange>(engine->layout, spec);
    return {[exchange](long steps) { exchange->run(steps); }, splits};
  }
  // The real kernel, as part 0. However a word kernel divides its columns, no part has more than
  // the first, and in spectral the first also runs the carries. A barrier for one never waits.
  const auto bare = std::make_shared<BareJob>(std::move(engine), Field(parameters), operands);
  return {[bare, nobody = std::make_shared<Barrier>(1)](long steps) {
            const Part first{0, bare->engine->parts, nobody.get()};
            for (long i = 0; i < steps; ++i) bare->job.run(bare->job, first);
          },
          splits};
}

std::optional<Phases> phases_of(const Case& spec, const Parameters& parameters,
                                const Operands& operands, double total,
                                const std::function<std::shared_ptr<void>()>& prepare) {
  auto engine = engine_for(spec, parameters);
  if (engine == nullptr) return std::nullopt;
  // An unrolled kernel mixes its phases, so that for any n stands in.
  if (Case plain = spec; engine->run == nullptr)
    engine = engine_for((plain.splits = "", plain), parameters);
  const BareJob bare(std::move(engine), Field(parameters), operands);
  std::optional<Dispatcher> team;
  if (const int parts = bare.engine->parts; parts > 1) {
    team.emplace(Threads(parts, spec.scheduler), parts <= available_cores(), true);
  }
  const auto prepared = prepare();
  const Stopwatch best = quietest([&](Stopwatch& watch) {
    watch.job = &bare.job;
    const Job timed{Stopwatch::run, &watch, nullptr, nullptr, nullptr, nullptr, false};
    for (auto left = static_cast<long>(1e5 / total) + 1; left > 0; --left) {
      if (!team) timed.run(timed, {});
      if (team && team->run(timed)) watch.lap(Stopwatch::kWaiting);
    }
  });
  constexpr int kLaps = 20;
  const double clock = quietest([](Stopwatch& watch) {
                         for (int i = 0; i < kLaps; ++i) watch.lap(0);
                       }).total() /
                       kLaps;

  Phases phases = best.times;
  for (std::size_t i = 0; i < phases.size(); ++i) {
    phases[i] = std::max(phases[i] - clock * best.laps[i], phases[i] / 10);
  }
  const double sum = std::accumulate(phases.begin(), phases.end(), 0.0);
  if (sum == 0) return std::nullopt;
  for (double& time : phases) time *= total / sum;
  return phases;
}

}  // namespace pmns::bench
