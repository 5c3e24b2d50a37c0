#include "cli/commands/bench_run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <pmns/error.hpp>

#include "bench/compare.hpp"
#include "bench/curves/races.hpp"
#include "bench/plot/plot.hpp"
#include "bench/report/saved.hpp"
#include "bench/studies/studies.hpp"
#include "cli/errors.hpp"
#include "cli/file_guard.hpp"
#include "cli/input/modulus.hpp"
#include "cli/progress.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pmns::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kLargestBatch = 1 << 20;
constexpr int kLongestExponent = 1 << 20;

int read_count(std::string_view option, const std::string& text, int least, int most) {
  const auto value = detail::parse_integer(text);
  if (!value || *value < least || *value > most) {
    throw Error(fmt::format("{} takes a whole number from {} to {}, not {}", option, least, most,
                            detail::excerpt(text)));
  }
  return static_cast<int>(value->get_si());
}

std::vector<int> read_counts(std::string_view option, const Words& words, int least, int most) {
  std::vector<int> counts;
  counts.reserve(words.size());
  for (const std::string& word : words) counts.push_back(read_count(option, word, least, most));
  return counts;
}

std::vector<int> read_exponent_bits(const MeasureRequest& request) {
  return read_counts("--exponent-bits", request.exponent_bits, 1, kLongestExponent);
}

std::vector<bench::Op> read_ops(const Words& names) {
  std::vector<bench::Op> ops;
  for (const std::string& name : names) {
    for (const bench::Op op : bench::parse_ops(name)) ops.push_back(op);
  }
  return ops;
}

std::optional<std::string> benchmark_out(const Words& flags) {
  constexpr std::string_view kPrefix = "--benchmark_out=";
  std::optional<std::string> file;
  for (const std::string& flag : flags) {
    if (flag.starts_with(kPrefix) && flag != kPrefix) file = flag.substr(kPrefix.size());
  }
  return file;
}

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+.,/:").find(char(c)) != std::string::npos;
  };
  if (std::all_of(word.begin(), word.end(), plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

// A seeded number, or one too long for a line, is left as M.
std::string modulus_arguments(const MeasureRequest& request, const bench::Subject& subject) {
  std::string modulus = subject.name;
  if (modulus.starts_with("seeded") || modulus.starts_with("random")) modulus = "M";
  if (request.modulus && !subject.cacheable) {
    const bool long_number =
        request.modulus->size() > 24 && detail::parse_integer(*request.modulus);
    modulus = long_number ? "M" : shell_word(*request.modulus);
  }
  return "--modulus " + modulus;
}

void check_plot_name(const std::optional<std::string>& plot) {
  if (!plot || detail::lower_case(fs::path(*plot).extension().string()) == ".svg") return;
  throw Error("--plot writes SVG, so the name must end in .svg, unlike " + detail::excerpt(*plot));
}

// Writes a report, and its plot if that has a name.
void draw(bench::Saved saved, const MeasureRequest& request, const std::optional<std::string>& plot,
          bool may_print) {
  bench::Report& report = saved.report;
  report.tables = bench::lay_out(report, saved.machine);
  const std::string text =
      bench::render(report, saved.machine, bench::parse_format(request.format));
  // First, because a reader of standard output may leave early and so end this process.
  if (plot) detail::write_atomically(*plot, bench::plot(report.rows, saved.machine));
  if (request.output) {
    detail::write_atomically(*request.output, text);
  } else if (may_print) {
    fmt::print("{}", text);
    std::fflush(stdout);
  }
  if (const std::string warning = bench::noise_warning(report.rows); !warning.empty()) {
    fmt::print(stderr, "{}", bench::wrap("warning: " + warning));
  }
}

void check_results(const bench::Rows& rows) {
  for (const bench::Row& row : rows) {
    if (row.wrong)
      throw CheckFailed(bench::printable(row.spec.name()) +
                        " gave a result that differs from GMP's");
  }
}

void redraw(const MeasureRequest& request, const std::optional<std::string>& plot) {
  bench::parse_format(request.format);
  const std::string& file = *request.saved == "-" ? kStandardInput : *request.saved;
  guard_input(file);
  guard_outputs({request.output.value_or(kStandardOutput), plot});
  const bench::Saved saved = bench::load_report(file);
  if (plot && saved.report.study == bench::Study::curves) {
    throw Error("a report of the curves has no plot");
  }
  draw(saved, request, plot, true);
  check_results(saved.report.rows);
}

// What the two commands share, from checking their options to writing their report.
class Run {
 public:
  Run(const MeasureRequest& request, Words flags)
      : request_(request),
        machine_(bench::this_machine()),
        sizes_(read_counts("--bits", request.bits, bench::kLeastBits, kMaxFieldBits)),
        session_(request.no_cache ? fs::path() : bench::default_cache_folder(),
                 with_repetitions(std::move(flags)), [this](std::string_view stage, double done) {
                   if (progress_) progress_->report(stage, done);
                 }) {
    bench::parse_format(request.format);
    if (isatty(STDERR_FILENO) != 0) progress_.emplace(std::chrono::milliseconds(200));
  }

  bench::Session& session() { return session_; }

  /// Gives a sweep its modulus, or its sizes.
  void aim(bench::Sweep& sweep) const {
    if (request_.modulus) {
      Modulus modulus = read_modulus(*request_.modulus, request_.factors);
      mpz_class product = 1;
      for (const mpz_class& factor : modulus.factors) product *= factor;
      // A file that lists only some of the factors is as good as one with none.
      if (request_.factors.empty() && product != modulus.value) modulus.factors.clear();
      sweep.subjects = {bench::user_subject(modulus.value, modulus.factors, modulus.name)};
      return;
    }
    sweep.sizes = sizes_;
    if (sizes_.empty())
      sweep.sizes.assign(bench::kRoadmapSizes.begin(), bench::kRoadmapSizes.end());
    sweep.random = request_.random;
  }

  std::vector<bench::Subject> subjects() {
    bench::Sweep sweep;
    aim(sweep);
    return bench::subjects_for(sweep, bench::Op::mul, session_.store);
  }

  /// Draws the report as JSON would save it, so that --from cannot give anything else.
  void publish(const bench::Report& report, const std::optional<std::string>& plot) {
    progress_.reset();
    draw(bench::as_saved(report, machine_), request_, plot, !session_.timer.owns_output());
    check_results(report.rows);
  }

  void race(bench::Races races) {
    const std::string wrong = bench::run_races(races, session_.timer);
    publish(bench::report_of(races), std::nullopt);
    if (!wrong.empty()) throw CheckFailed(wrong + " gave a wrong result");
  }

 private:
  [[nodiscard]] Words with_repetitions(Words flags) const {
    if (request_.repetitions) flags.push_back("--benchmark_repetitions=" + *request_.repetitions);
    return flags;
  }

  const MeasureRequest& request_;
  bench::Machine machine_;
  std::vector<int> sizes_;
  std::optional<Progress> progress_;
  bench::Session session_;
};

void aim_at_file(bench::Sweep& sweep, const std::string& file) {
  guard_input(file);
  const Parameters parameters = Parameters::load(file);
  sweep.subjects = {{.modulus = parameters.modulus(), .parameters = parameters}};
  if (sweep.methods.empty()) {
    sweep.methods = {std::string(to_string(parameters.method())), bench::kField};
  }
}

bench::Sweep read_sweep(const BenchRequest& request) {
  bench::Sweep sweep{.ops = read_ops(request.ops),
                     .methods = request.methods,
                     .baselines = request.baselines,
                     .threads = read_counts("--threads", request.threads, 1, kMaxThreads),
                     .splits = request.splits,
                     .always_partition = request.always_partition,
                     .recipe = {.external = request.external},
                     .batches = read_counts("--batch", request.batches, 1, kLargestBatch),
                     .exponent_bits = read_exponent_bits(request),
                     .memory = request.memory,
                     .phases = request.phases,
                     .project = request.project};
  for (const std::string& name : request.schedulers) {
    sweep.schedulers.push_back(parse_scheduler(name));
  }
  for (const std::string& name : request.isas) sweep.isas.push_back(parse_isa(name));
  if (request.n) sweep.recipe.n = read_count("--n", *request.n, 1, kMaxModulusBits);
  bench::check_sweep(sweep);
  return sweep;
}

}  // namespace

void run_bench(const BenchRequest& request) {
  check_plot_name(request.plot);
  if (request.saved) return redraw(request, request.plot);
  bench::Sweep sweep = read_sweep(request);
  const std::vector<int> tables = read_counts("--table", request.tables, 1, bench::kPaperTables);
  guard_outputs({request.output.value_or(kStandardOutput), request.plot,
                 benchmark_out(request.benchmark_flags)});
  Run run(request, request.benchmark_flags);
  if (request.curves || !request.curve_ops.empty() || request.points) {
    const int points = read_count("--points", request.points.value_or("65536"), 1, kLargestBatch);
    return run.race(bench::curve_races(request.curve_ops, points));
  }
  bench::Report report;
  if (request.paper_tables || !tables.empty()) {
    report = bench::run_paper_tables(run.session(), tables, request.project);
  } else if (request.is_sweep) {
    request.parameter_file ? aim_at_file(sweep, *request.parameter_file) : run.aim(sweep);
    report = bench::run_sweep(run.session(), sweep);
  } else {
    report = bench::run_roadmap(run.session(), run.subjects(), request.phases, request.project);
  }
  run.publish(report, request.plot);
}

void run_choose(const ChooseRequest& request) {
  if (request.saved) return redraw(request, std::nullopt);
  const std::vector<bench::Op> ops = read_ops(request.ops);
  const std::vector<int> threads = read_counts("--threads", request.threads, 1, kMaxThreads);
  if (request.bits.empty() && !request.modulus) throw Error("choose needs --bits or --modulus");
  const std::vector<int> exponent_bits = read_exponent_bits(request);
  if (request.bits.size() > 1 || exponent_bits.size() > 1 || ops.size() > 1 || threads.size() > 1) {
    throw Error("choose takes one size, one operation and one thread budget; bench takes lists");
  }
  const bench::Op op = ops.empty() ? bench::Op::mul : ops[0];
  bench::check_choosable(op);
  bench::check_sweep({.ops = {op}, .exponent_bits = exponent_bits});
  guard_outputs({request.output});
  Run run(request, {});
  const bench::Subject subject = run.subjects().front();
  const bench::Question question{
      .subject = subject,
      .modulus_arguments = modulus_arguments(request, subject),
      // Factors are secret.
      .factor_arguments = request.factors.empty() ? "" : " --factors P,Q",
      .op = op,
      .workload = {.exponent_bits = exponent_bits.empty() ? 0 : exponent_bits[0]},
      .threads = threads.empty() ? 1 : threads[0],
      .try_all = request.try_all};
  run.publish(bench::run_choose(run.session(), question), std::nullopt);
}

}  // namespace pmns::cli
