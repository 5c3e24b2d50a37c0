#include "cli/commands/bench_run.hpp"

#include "bench/compare.hpp"
#include "bench/curves/races.hpp"
#include "cli/errors.hpp"
#include "cli/file_guard.hpp"
#include "cli/input/modulus.hpp"
#include "cli/progress.hpp"
#include "support/files.hpp"

namespace pmns::cli {
namespace {

namespace fs = std::filesystem;

bench::Sweep read_sweep(const MeasureRequest& request) {
  bench::Sweep sweep = request.sweep;
  for (const std::string& name : request.ops) {
    for (const bench::Op op : bench::parse_ops(name)) sweep.ops.push_back(op);
  }
  return sweep;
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
    } else if (sweep.sizes.empty()) {
      sweep.sizes.assign(bench::kRoadmapSizes.begin(), bench::kRoadmapSizes.end());
    }
  }

  std::vector<bench::Subject> subjects() {
    bench::Sweep sweep = request_.sweep;
    aim(sweep);
    return bench::subjects_for(sweep, bench::Op::mul, session_.store);
  }

  /// Draws the report as JSON would save it, so that --from cannot give anything else.
  void publish(const bench::Report& report, const std::optional<std::string>& plot) {
    progress_.reset();
    draw(bench::as_saved(report, machine_), request_, plot, !session_.timer.owns_output());
    check_results(report.rows);
  }

  void race(const bench::Races& races) {
    bench::Report report{.study = bench::Study::curves};
    const std::string wrong = bench::run_races(races, session_.timer, report.finishes);
    publish(report, std::nullopt);
    if (!wrong.empty()) throw CheckFailed(wrong + " gave a wrong result");
  }

 private:
  [[nodiscard]] Words with_repetitions(Words flags) const {
    if (request_.repetitions) flags.push_back("--benchmark_repetitions=" + *request_.repetitions);
    return flags;
  }

  const MeasureRequest& request_;
  bench::Machine machine_;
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

}  // namespace

void run_bench(const BenchRequest& request) {
  check_plot_name(request.plot);
  if (request.saved) return redraw(request, request.plot);
  bench::Sweep sweep = read_sweep(request);
  for (const std::string& name : request.schedulers)
    sweep.schedulers.push_back(parse_scheduler(name));
  for (const std::string& name : request.isas) sweep.isas.push_back(parse_isa(name));
  bench::check_sweep(sweep);
  guard_outputs({request.output.value_or(kStandardOutput), request.plot,
                 benchmark_out(request.benchmark_flags)});
  Run run(request, request.benchmark_flags);
  if (request.curves || !request.curve_ops.empty() || request.points) {
    return run.race(bench::curve_races(request.curve_ops, request.points.value_or(1 << 16)));
  }
  bench::Report report;
  if (request.paper_tables || !request.tables.empty()) {
    report = bench::run_paper_tables(run.session(), request.tables, sweep.project);
  } else if (request.is_sweep) {
    request.parameter_file ? aim_at_file(sweep, *request.parameter_file) : run.aim(sweep);
    report = bench::run_sweep(run.session(), sweep);
  } else {
    report = bench::run_roadmap(run.session(), run.subjects(), sweep.phases, sweep.project);
  }
  run.publish(report, request.plot);
}

void run_choose(const ChooseRequest& request) {
  if (request.saved) return redraw(request, std::nullopt);
  const bench::Sweep sweep = read_sweep(request);
  if (sweep.sizes.empty() && !request.modulus) throw Error("choose needs --bits or --modulus");
  if (std::max({sweep.sizes.size(), sweep.exponent_bits.size(), sweep.ops.size(),
                sweep.threads.size()}) > 1) {
    throw Error("choose takes one size, one operation and one thread budget; bench takes lists");
  }
  const bench::Op op = sweep.ops.empty() ? bench::Op::mul : sweep.ops[0];
  bench::check_choosable(op);
  bench::check_sweep(sweep);
  guard_outputs({request.output});
  Run run(request, {});
  const bench::Subject subject = run.subjects().front();
  const bench::Question question{
      .subject = subject,
      .modulus_arguments = modulus_arguments(request, subject),
      // Factors are secret.
      .factor_arguments = request.factors.empty() ? "" : " --factors P,Q",
      .op = op,
      .workload = {.exponent_bits = sweep.exponent_bits.empty() ? 0 : sweep.exponent_bits[0]},
      .threads = sweep.threads.empty() ? 1 : sweep.threads[0],
      .try_all = request.try_all};
  run.publish(bench::run_choose(run.session(), question), std::nullopt);
}

}  // namespace pmns::cli
