#include "bench/timer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <sstream>

#include "support/files.hpp"

namespace pmns::bench {
namespace {

// A neighbour on the same physical core can slow a virtual machine by 40% for seconds on end. So
// samples are short and many, and even a small sweep takes some seconds, to meet its quiet moments.
constexpr double kSampleSeconds = 250e-6;
constexpr double kRunSeconds = 6;
constexpr int kMostRepetitions = 100000;

double quantile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = values[std::min(below + 1, values.size() - 1)];
  return values[below] + (above - values[below]) * (position - static_cast<double>(below));
}

double least(const std::vector<double>& values) { return quantile(values, 0); }

// Google Benchmark answers a bad value with its usage text and exit status 0.
void require_one_of(std::string_view flag, std::string_view value,
                    std::initializer_list<std::string_view> valid) {
  if (std::find(valid.begin(), valid.end(), value) != valid.end()) return;
  refuse("{} must be one of {}, not '{}'", flag, fmt::join(valid, ", "), value);
}

using Runs = std::vector<benchmark::BenchmarkReporter::Run>;

// compare.py pairs benchmarks by name, so a name must not hold a count that varies between runs.
Runs with_stable_names(Runs runs) {
  for (auto& run : runs) run.run_name.repetitions.clear();
  return runs;
}

// Reads the aggregates, which every reporting mode includes, and passes all on to `echo`.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(BenchmarkReporter* echo) : echo_(echo) {}

  bool ReportContext(const Context& context) override {
    return echo_ == nullptr || echo_->ReportContext(context);
  }

  void ReportRuns(const Runs& runs) override {
    for (const Run& run : runs) {
      const double ns = 1e9 * run.real_accumulated_time / static_cast<double>(run.iterations);
      Timing& timing = timings[run.run_name.function_name];
      timing.repetitions = static_cast<int>(run.repetitions);
      if (run.repetitions == 1 || run.aggregate_name == "min") timing.least = ns;
      if (run.repetitions == 1 || run.aggregate_name == "median") timing.median = ns;
      if (run.repetitions == 1 || run.aggregate_name == "p10") timing.first_decile = ns;
      if (run.aggregate_name == "iqr") timing.spread = ns;
    }
    if (echo_ != nullptr) echo_->ReportRuns(with_stable_names(runs));
  }

  void Finalize() override {
    if (echo_ != nullptr) echo_->Finalize();
  }

  std::map<std::string, Timing> timings;  // For one step, and `spread` in nanoseconds too

 private:
  BenchmarkReporter* echo_;
};

// Google Benchmark writes its file bit by bit, so Ctrl-C would leave half of it.
template <class Reporter>
class Buffered final : public Reporter {
 public:
  template <class... Options>
  explicit Buffered(std::ostream& buffer, Options... options)
      : Reporter(options...), buffer_(buffer) {}

  bool ReportContext(const benchmark::BenchmarkReporter::Context& context) override {
    this->SetOutputStream(&buffer_);
    this->SetErrorStream(&buffer_);
    return Reporter::ReportContext(context);
  }

  void ReportRuns(const Runs& runs) override { Reporter::ReportRuns(with_stable_names(runs)); }

 private:
  std::ostream& buffer_;
};

std::unique_ptr<benchmark::BenchmarkReporter> file_reporter(std::ostream& buffer, bool json) {
  if (json) return std::make_unique<Buffered<benchmark::JSONReporter>>(buffer);
  return std::make_unique<Buffered<benchmark::ConsoleReporter>>(
      buffer, benchmark::ConsoleReporter::OO_None);
}

// Google Benchmark 1.6.1 does not hand out the reporter that its flags choose.
std::unique_ptr<benchmark::BenchmarkReporter> display_reporter(std::string_view format,
                                                               std::optional<bool> colour,
                                                               bool tabular) {
  using Console = benchmark::ConsoleReporter;
  if (format == "json") return std::make_unique<benchmark::JSONReporter>();
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  if (format == "csv")
    return std::unique_ptr<benchmark::BenchmarkReporter>(new benchmark::CSVReporter);
#pragma GCC diagnostic pop
  const bool coloured = colour.value_or(isatty(STDOUT_FILENO) != 0);
  return std::make_unique<Console>(
      static_cast<Console::OutputOptions>((coloured ? Console::OO_Color : Console::OO_None) |
                                          (tabular ? Console::OO_Tabular : Console::OO_None)));
}

bool is_true(std::string_view value) { return value != "false" && value != "no" && value != "0"; }

struct Pace {
  long steps;      // In one sample
  double seconds;  // For one sample, with its preparation
};

// Google Benchmark would take the steps from one try, and an interruption there would leave every
// sample too short for the clock.
Pace calibrate(const Trial& trial) {
  const auto seconds_for = [](const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto least_of_two = [&](const auto& work) {
    const double first = seconds_for(work);
    return first > 100 * kSampleSeconds ? first : std::min(first, seconds_for(work));
  };
  const double preparation = least_of_two(trial.prepare);
  const std::shared_ptr<void> prepared = trial.prepare();
  for (long steps = 1;; steps += steps / 4 + 1) {
    const double seconds = least_of_two([&] { trial.run(steps); });
    if (seconds >= kSampleSeconds) return {steps, preparation + seconds};
  }
}

// A trial gets its share of the run, or up to a second if that is what 100 samples take.
int repetitions_for(const Pace& pace, std::size_t trials) {
  const double share = std::clamp(kRunSeconds / static_cast<double>(trials), 0.12, 1.0);
  const double seconds = std::clamp(100 * pace.seconds, share, 1.0);
  return std::clamp(static_cast<int>(seconds / pace.seconds), 5, 2000);
}

void time_sample(benchmark::State& state, const Trial& trial, long steps) {
  const std::shared_ptr<void> prepared = trial.prepare();
  while (state.KeepRunningBatch(steps)) trial.run(steps);
  state.SetItemsProcessed(state.iterations() * trial.operations);
}

}  // namespace

double interquartile_range(const std::vector<double>& values) {
  return quantile(values, 0.75) - quantile(values, 0.25);
}

double first_decile(const std::vector<double>& values) {
  const double second = values.size() > 1 ? 1 / static_cast<double>(values.size() - 1) : 0;
  return quantile(values, std::max(0.1, second));
}

Timer::Timer(const std::vector<std::string>& flags, Progress progress)
    : progress_(std::move(progress)),
      // The flags are global and outlive a run, so each that we rely on is set every time.
      flags_{"--benchmark_enable_random_interleaving=true", "--benchmark_filter=.",
             "--benchmark_list_tests=false",
             "--benchmark_out=", ("--benchmark_min_time=0.0001" PMNS_BENCHMARK_TIME_SUFFIX)} {
  for (const std::string& flag : flags) take_flag(flag);
  if (!out_file_.empty()) {
    detail::check_writable(out_file_);
    flags_.emplace_back("--benchmark_out=/dev/null");
  }
  initialise();
}

void Timer::take_flag(const std::string& flag) {
  const std::size_t equals = flag.find('=');
  const std::string name = flag.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : flag.substr(equals + 1);
  if (!name.starts_with("--benchmark_")) refuse("unknown argument '{}'", flag);
  if (name == "--benchmark_out") {
    if (value.empty()) throw Error("write --benchmark_out=FILE, with the equals sign");
    out_file_ = value;
    return;
  }
  if (name == "--benchmark_out_format") {
    require_one_of(name, value, {"json", "console"});
    out_as_json_ = value == "json";
  } else if (name == "--benchmark_format") {
    require_one_of(name, value, {"json", "console", "csv"});
    prints_ = true;
    format_ = value;
  } else if (name == "--benchmark_time_unit") {
    require_one_of(name, value, {"ns", "us", "ms", "s"});
  } else if (name == "--benchmark_color") {
    require_one_of(name, value, {"auto", "true", "false", "yes", "no", "1", "0"});
    colour_ = value == "auto" ? std::nullopt : std::optional(is_true(value));
  } else if (name == "--benchmark_counters_tabular") {
    tabular_ = is_true(value);
  } else if (name == "--benchmark_list_tests") {
    require_one_of(name, value, {"true", "false", ""});
    lists_ = value != "false";
  } else if (name == "--benchmark_repetitions") {
    int count = 0;
    const char* end = value.data() + value.size();
    if (std::from_chars(value.data(), end, count).ptr != end || count < 1 ||
        count > kMostRepetitions) {
      refuse("the repetitions must be from 1 to {}, not '{}'", kMostRepetitions, value);
    }
    repetitions_ = count;
    return;
  }
  flags_.push_back(flag);
}

void Timer::initialise() {
  static std::string program = "pmns";  // Google Benchmark keeps the pointer.
  std::vector<char*> arguments = {program.data()};
  for (std::string& flag : flags_) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data());
  if (count > 1) refuse("Google Benchmark does not accept '{}'", arguments[1]);
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns each benchmark.
std::vector<std::optional<Timing>> Timer::run(const std::vector<Trial>& trials) {
  if (trials.empty()) return {};
  initialise();
  benchmark::ClearRegisteredBenchmarks();
  double samples = 0, expected = 0;
  for (const Trial& trial : trials) {
    progress_("measuring", 0);
    const Pace pace = lists_ ? Pace{1, 1} : calibrate(trial);
    const int repetitions = repetitions_.value_or(repetitions_for(pace, trials.size()));
    const auto sample = [&, steps = pace.steps](benchmark::State& state) {
      progress_("measuring", std::min(++samples / expected, 1.0));
      time_sample(state, trial, steps);
    };
    auto* registered = benchmark::RegisterBenchmark(trial.name.c_str(), sample)->UseRealTime();
    registered->ComputeStatistics("min", least)->ComputeStatistics("p10", first_decile);
    registered->ComputeStatistics("iqr", interquartile_range);
    if (!lists_) registered->Repetitions(repetitions);
    expected += repetitions;
  }

  const auto display = prints_ ? display_reporter(format_, colour_, tabular_) : nullptr;
  Collector collector(display.get());
  std::ostringstream buffer;
  const auto file = out_file_.empty() ? nullptr : file_reporter(buffer, out_as_json_);
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&collector, file.get());
  benchmark::ClearRegisteredBenchmarks();
  if (matched == 0) throw Error("--benchmark_filter matches nothing; try --benchmark_list_tests");
  if (file && !lists_) detail::write_atomically(out_file_, buffer.str());

  std::vector<std::optional<Timing>> timings(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto found = collector.timings.find(trials[i].name);
    if (found == collector.timings.end()) continue;
    const Timing& step = found->second;
    timings[i] = {.least = step.least / trials[i].operations,
                  .median = step.median / trials[i].operations,
                  .first_decile = step.first_decile / trials[i].operations,
                  .spread = step.spread / step.median,
                  .repetitions = step.repetitions};
  }
  return timings;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace pmns::bench
