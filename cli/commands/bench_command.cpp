#include "bench/contestants/baselines.hpp"
#include "cli/commands/bench_run.hpp"
#include "cli/commands/options.hpp"

namespace pmns::cli {
namespace {

const std::string kWhat = "What to measure";
constexpr int kLargestCount = 1 << 20;

template <class Item>
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<Item>& items,
                      const std::string& help, const std::string& type = "LIST") {
  return add(command, name, type, items, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group(kWhat);
}

// The names, in lines that fit beside an option, and then one more line.
std::string listing(const std::vector<std::string>& names, const std::string& last) {
  std::string text, line;
  for (const std::string& name : names) {
    if (line.size() + name.size() > 48) text += std::exchange(line, "") + "\n";
    line += (line.empty() ? "" : " ") + name + ",";
  }
  line.back() = ';';
  return text + line + "\n" + last;
}

void add_modulus_options(CLI::App& command, MeasureRequest& request, const std::string& type) {
  CLI::Option* bits = add_list(command, "--bits", request.sweep.sizes, "From 256 to 32768", type)
                          ->transform(whole_number(bench::kLeastBits, kMaxFieldBits));
  CLI::Option* modulus =
      command.add_option("--modulus", request.modulus, "Any modulus: a name, a number or a file");
  modulus->type_name("M")->group(kWhat)->excludes(bits);
  add(command, "--factors", "P,Q", request.factors, "Its prime factors, which a PMNS and RSA need")
      ->group(kWhat)
      ->needs(modulus);
  command
      .add_flag("--random", request.sweep.random,
                "A seeded random odd modulus of each size,\nin place of a prime")
      ->group(kWhat)
      ->excludes(modulus);
  add_list(command, "--exponent-bits", request.sweep.exponent_bits,
           "The length of exponents (default: the modulus's)", type)
      ->transform(whole_number(1, kLargestCount));
}

void add_run_options(CLI::App& command, MeasureRequest& request) {
  add(command, "--format", "NAME", request.format, "table (default), json, csv, markdown or latex");
  add(command, "-o,--output", "FILE", request.output, "Write the report to a file");
  add(command, "--from", "FILE.json", request.saved,
      "Measure nothing, and draw a saved report again");
  add(command, "--repetitions", "N", request.repetitions, "Samples of each row (default: by time)");
  command.add_flag("--no-cache", request.no_cache, "Neither read nor write cached parameters");
}

// CLI11 would list every exclusion in the help.
void check_only_drawing(const CLI::App& command) {
  if (command.count("--from") == 0) return;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    const auto among = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, name) > 0;
    };
    const bool draws = among({"--from", "--format", "--output", "--plot", "--no-title"}) ||
                       (command.get_name() == "bench" &&
                        among({"--methods", "--baselines", "--op", "--bits", "--threads"}));
    if (!draws && !option->empty()) throw CLI::ExcludesError("--from", name);
  }
  if (command.remaining_size() > 0) throw CLI::ExcludesError("--from", command.remaining().front());
}

void add_sweep_options(CLI::App& command, BenchRequest& request) {
  add_modulus_options(command, request, "LIST");
  std::vector<std::string> ops;
  for (const bench::Op op : bench::all_ops()) ops.emplace_back(to_string(op));
  add_list(command, "--op,--ops", request.ops,
           listing(ops, "conversion or batch for a pair (default: mul)"));
  add_list(command, "--methods,--method", request.sweep.methods,
           listing(bench::method_names(), "auto is a PMNS, field is Field(n) (default: all)"));
  add_list(command, "--baselines", request.sweep.baselines,
           listing(bench::baseline_names(), "all (default) or none"));
  add_list(command, "--threads", request.sweep.threads, "Default: 1, and the cores up to 8")
      ->transform(whole_number(1, kMaxThreads));
  add_list(command, "--schedulers,--scheduler", request.schedulers, "pthread (default), openmp");
  add_list(command, "--isa", request.isas, "portable, avx2, avx512 (default: the best)");
  add_list(command, "--splits", request.sweep.splits,
           "Toeplitz plans such as 32; none, default, all");
  add(command, "--n", "N", request.sweep.recipe.n, "The degree of E")
      ->transform(whole_number(1, kMaxModulusBits))
      ->group(kWhat);
  add(command, "--external", "E", request.sweep.recipe.external,
      "The polynomial E, such as 'X^189-2'")
      ->group(kWhat);
  add(command, "--params", "FILE", request.parameter_file,
      "A file from pmns gen, to time its system")
      ->group(kWhat)
      ->excludes("--bits", "--modulus", "--random", "--n", "--external");
  add_list(command, "--batch", request.sweep.batches, "Items in a batch")
      ->transform(whole_number(1, kLargestCount));
  command.add_flag("--memory", request.sweep.memory, "Also the peak memory of one step")
      ->group(kWhat);
  command
      .add_flag("--always-partition", request.sweep.always_partition,
                "Share a multiplication between the threads\neven where that is slower")
      ->group(kWhat);
}

// It comes last, since the curves' benchmark takes none of the options that say what to measure.
void add_curve_options(CLI::App& command, BenchRequest& request) {
  const auto others = command.get_options([](const CLI::Option* option) {
    const std::string name = option->get_name();
    return option->get_group() == kWhat || name == "--plot" || name == "--phases" ||
           name == "--project" || name == "--paper-tables" || name == "--table";
  });
  for (CLI::Option* option :
       {command.add_flag("--curves", request.curves, "Time the elliptic curves instead"),
        add_list(command, "--curve-op", request.curve_ops, "Only tables, mul, ecdsa, forms or msm"),
        add(command, "--points", "N", request.points, "Points in an MSM (default: 65536)")
            ->transform(whole_number(1, kLargestCount))}) {
    option->group("Curves");
    // CLI11 would list every exclusion in the help.
    option->each([others, name = option->get_name()](const std::string&) {
      for (const CLI::Option* other : others) {
        if (!other->empty()) throw CLI::ExcludesError(name, other->get_name());
      }
    });
  }
}

void add_bench(CLI::App& app) {
  const auto request = std::make_shared<BenchRequest>();
  CLI::App& command = *app.add_subcommand("bench", "Time the methods beside GMP and others");
  command.footer(
      "With nothing under \"What to measure\", runs the roadmap: 1024 to 8192 bits, then\n"
      "each count of cores. Flags of the form --benchmark_NAME=VALUE go to Google\nBenchmark.");
  command.allow_extras();
  add_run_options(command, *request);
  add(command, "--plot", "FILE.svg", request->plot, "Draw a chart there, and any others beside it");
  command.add_flag("--no-title", request->no_title, "Leave the charts' titles to your captions")
      ->needs("--plot");
  command.add_flag("--phases", request->sweep.phases, "Split the time into products and waiting");
  command.add_flag("--project", request->sweep.project, "Estimate more cores, with intervals");
  command.add_flag("--paper-tables", request->paper_tables, "Rerun Tables 1 to 9 of the paper");
  add_list(command, "--table", request->tables, "Rerun only these tables")
      ->transform(whole_number(1, bench::kPaperTables))
      ->group("Options");
  add_sweep_options(command, *request);
  add_curve_options(command, *request);

  command.callback([request, &command] {
    check_only_drawing(command);
    const auto given = command.get_options(
        [](const CLI::Option* option) { return option->get_group() == kWhat && !option->empty(); });
    request->is_sweep = !given.empty();
    if ((request->paper_tables || !request->tables.empty()) &&
        (request->is_sweep || request->sweep.phases)) {
      throw CLI::ExcludesError("--paper-tables",
                               request->is_sweep ? given.front()->get_name() : "--phases");
    }
    request->benchmark_flags = command.remaining();
    run_bench(*request);
  });
}

void add_choose(CLI::App& app) {
  const auto request = std::make_shared<ChooseRequest>();
  CLI::App& command = *app.add_subcommand("choose", "Find the fastest method for one modulus");
  add_run_options(command, *request);
  add_modulus_options(command, *request, "N");
  add_list(command, "--threads", request->sweep.threads, "The most threads to use (default: 1)",
           "T")
      ->transform(whole_number(1, kMaxThreads));
  add_list(command, "--op", request->ops, "An operation of pmns bench (default: mul)", "NAME");
  command.add_flag("--all", request->try_all, "Also try slow-to-generate methods that cannot win")
      ->group(kWhat);
  command.callback([request, &command] {
    check_only_drawing(command);
    run_choose(*request);
  });
}

}  // namespace

void add_bench_commands(CLI::App& app) {
  add_bench(app);
  add_choose(app);
}

}  // namespace pmns::cli
