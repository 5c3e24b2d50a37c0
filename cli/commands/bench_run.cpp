#include "cli/commands/bench_run.hpp"

#include "bench/compare.hpp"
#include "bench/contestants/baselines.hpp"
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

// The first has the name that was given, and each of the others adds its own to that.
void write_pictures(const std::string& first, const std::vector<bench::Picture>& pictures) {
  detail::write_atomically(first, pictures[0].svg);
  for (const bench::Picture& picture : std::span(pictures).subspan(1)) {
    const std::string file = first.substr(0, first.size() - 4) + "-" + picture.name + ".svg";
    try {
      guard_outputs({file});
      detail::write_atomically(file, picture.svg);
      fmt::print(stderr, "also wrote {}\n", file);
    } catch (const Error& error) {  // The report that was just measured is still to be written.
      fmt::print(stderr, "warning: a chart is left out: {}\n", error.what());
    }
  }
}

// Writes a report, and its plot if that has a name.
void draw(bench::Saved saved, const MeasureRequest& request, const std::optional<std::string>& plot,
          bool may_print) {
  bench::Report& report = saved.report;
  report.tables = bench::lay_out(report, saved.machine);
  const std::string text =
      bench::render(report, saved.machine, bench::parse_format(request.format));
  // First, because a reader of standard output may leave early and so end this process.
  if (plot) write_pictures(*plot, bench::plot(report.rows, saved.machine, !request.no_title));
  if (request.output) {
    detail::write_atomically(*request.output, text);
  } else if (may_print) {
    fmt::print("{}", text);
    std::fflush(stdout);
  }
  for (const std::string& warning :
       {bench::noise_warning(report.rows), bench::steadiness_warning(report.rows)}) {
    if (!warning.empty()) fmt::print(stderr, "{}", bench::wrap("warning: " + warning));
  }
}

void check_results(const bench::Rows& rows) {
  for (const bench::Row& row : rows) {
    if (row.wrong)
      throw CheckFailed(bench::printable(row.spec.name()) +
                        " gave a result that differs from GMP's");
  }
}

// Keeps the rows that a sweep with these lists would have, and their references.
void filter(bench::Report& report, const bench::Sweep& sweep) {
  const auto has = [](const auto& list, const auto& x) { return std::ranges::count(list, x) > 0; };
  const auto allows = [&](const auto& list, const auto& x) { return list.empty() || has(list, x); };
  const bool all = sweep.methods.empty() && sweep.baselines.empty() && sweep.ops.empty() &&
                   sweep.sizes.empty() && sweep.threads.empty();
  if (all) return;
  if (report.choice || report.study == bench::Study::curves)
    throw Error("a report of choose or of the curves cannot be filtered");
  for (const std::string& method : sweep.methods) {
    if (std::ranges::none_of(report.rows,
                             [&](const bench::Row& row) { return row.spec.method == method; })) {
      refuse("the report has no row of {}", detail::excerpt(method));
    }
  }
  const bool names_baselines = std::ranges::any_of(sweep.methods, bench::is_baseline);
  std::erase_if(report.rows, [&](const bench::Row& row) {
    const bench::Case& spec = row.spec;
    if (!allows(sweep.ops, spec.op) || !allows(sweep.sizes, spec.subject.bits())) return true;
    if (spec.method == bench::reference_for(spec))
      return spec.threads > 1 && !allows(sweep.threads, spec.threads);
    if (!bench::is_baseline(spec.method))
      return !allows(sweep.methods, spec.method) || !allows(sweep.threads, spec.threads);
    const bool named = has(sweep.methods, spec.method) || has(sweep.baselines, spec.method) ||
                       has(sweep.baselines, "all");
    return (!named && (names_baselines || !sweep.baselines.empty())) ||
           (spec.threads > 1 && !allows(sweep.threads, spec.threads));
  });
  if (report.rows.empty()) throw Error("the report has no row of those operations and sizes");
}

void redraw(const MeasureRequest& request, const std::optional<std::string>& plot) {
  bench::parse_format(request.format);
  const std::string& file = *request.saved == "-" ? kStandardInput : *request.saved;
  guard_input(file);
  guard_outputs({request.output.value_or(kStandardOutput), plot});
  const bench::Sweep sweep = read_sweep(request);
  bench::check_sweep(sweep);
  bench::Saved saved = bench::load_report(file);
  const bench::Rows all = saved.report.rows;
  filter(saved.report, sweep);
  if (plot && saved.report.study == bench::Study::curves) {
    throw Error("a report of the curves has no plot");
  }
  draw(saved, request, plot, true);
  check_results(all);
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
