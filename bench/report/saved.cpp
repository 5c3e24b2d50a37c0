// Reads what to_json wrote.

#include "bench/contestants/baselines.hpp"
#include "bench/curves/races.hpp"
#include "bench/report/migration.hpp"
#include "bench/studies/studies.hpp"
#include "support/files.hpp"

namespace pmns::bench {
namespace {

using detail::excerpt;

// A roadmap on 256 cores has about 200 results.
constexpr std::size_t kMostRoadmapResults = 1000, kMostBytes = 32 << 20;
constexpr int kMostCount = 1 << 30;
constexpr double kMostFigure = 1e18, kLeastTime = 1e-6;

// Adds the place to the Error of read().
template <class Read>
auto within(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    refuse("{}: {}", place, error.what());
  }
}

class Fields : public detail::Record {
 public:
  using Record::Record;

  [[nodiscard]] std::string text_or(const std::string& key, const std::string& otherwise) const {
    return has(key) ? text(key) : otherwise;
  }

  [[nodiscard]] std::vector<std::string> texts(const std::string& key) const {
    const detail::Json& list = at(key);
    const auto is_text = [](const detail::Json& item) { return item.is_string(); };
    if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_text)) {
      refuse("'{}' must be a list of texts", key);
    }
    return list.get<std::vector<std::string>>();
  }

  [[nodiscard]] double figure(const std::string& key, double least = 0,
                              double most = kMostFigure) const {
    const double x = at(key).is_number() ? at(key).get<double>() : NAN;
    if (x >= least && x <= most) return x;
    refuse("'{}' must be a number from {} to {}", key, least, most);
  }

  [[nodiscard]] std::optional<double> maybe(const std::string& key, double least = 0) const {
    return has(key) ? std::optional(figure(key, least)) : std::nullopt;
  }

  [[nodiscard]] int count(const std::string& key, int least, int most = kMostCount) const {
    const double x = figure(key, least, most);
    if (x != std::floor(x)) refuse("'{}' must be a whole number", key);
    return static_cast<int>(x);
  }

  [[nodiscard]] Interval interval(const std::string& key) const {
    const double low = figure(key + "_low");
    return {low, figure(key + "_high", low)};
  }
  [[nodiscard]] std::optional<Interval> maybe_interval(const std::string& key) const {
    return has(key + "_low") || has(key + "_high") ? std::optional(interval(key)) : std::nullopt;
  }
};

Machine read_machine(const Fields& fields) {
  Machine machine{fields.text("cpu"),
                  fields.count("cores", 1),
                  fields.text("isa"),
                  fields.flag("ifma"),
                  fields.text("compiler"),
                  fields.text("build"),
                  {},
                  fields.text_or("gmp_build", "")};
  for (const char* library : {"pmns", "gmp", "flint", "openssl", "benchmark"}) {
    if (fields.has(library)) machine.versions.emplace_back(library, fields.text(library));
  }
  return machine;
}

// Undoes Case::label as far as reports need. The recipe stays one piece of text.
void read_label(const Fields& fields, Case& spec) {
  const std::string label = fields.text("label");
  const auto take = [&](const auto& change) {
    Case longer = spec;
    change(longer);
    if ((label + " ").starts_with(longer.label() + " ")) spec = longer;
  };
  take([](Case& c) { c.scheduler = Scheduler::openmp; });
  for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) take([=](Case& c) { c.isa = isa; });
  if (const std::string head = spec.label() + " splits:"; label.starts_with(head)) {
    spec.splits = label.substr(head.size(), label.find(' ', head.size()) - head.size());
  }
  take([](Case& c) { c.always_partition = true; });
  spec.recipe.external = label.substr(std::min(label.size(), spec.label().size() + 1));
  if (spec.label() != label) refuse("the label must start with the method");
}

Case read_case(const Fields& fields) {
  Case spec{.op = parse_ops(printable(fields.text("op"))).front(),
            .subject = {.name = fields.text("modulus")},
            .method = fields.text("method"),
            .threads = fields.count("threads", 1, kMaxThreads)};
  if (is_baseline(spec.method) != fields.flag("baseline")) {
    refuse("unknown method {}", excerpt(spec.method));
  }
  // Only an even modulus has another reference than an odd one.
  mpz_class& modulus = spec.subject.modulus = 1;
  modulus <<= static_cast<unsigned>(fields.count("bits", 1, kMaxFieldBits) - 1);
  if (reference_for(spec) != fields.text("reference")) modulus |= 1;
  if (reference_for(spec) != fields.text("reference")) {
    refuse("unknown reference {}", excerpt(fields.text("reference")));
  }
  read_label(fields, spec);

  // The task says which of these were asked for.
  const std::string task = fields.text("task");
  if (is_counted(spec.op) && task.find(" of ") != std::string::npos) {
    spec.workload = {.batch = fields.count("batch", 1), .batch_varies = true};
  }
  if (fields.has("exponent_bits") && task.find("-bit") != std::string::npos) {
    spec.workload.exponent_bits = fields.count("exponent_bits", 1);
  }
  return spec;
}

void read_times(const Fields& fields, Row& row) {
  const double ns = fields.figure("ns", kLeastTime);
  row.timing = {.least = ns,
                .median = fields.maybe("median_ns").value_or(ns),
                .first_decile = fields.maybe("first_decile_ns").value_or(ns),
                .spread = fields.maybe("spread").value_or(0),
                .repetitions = fields.count("repetitions", 0)};
  row.speedup = fields.maybe("speedup");
  if (fields.has("product_ns")) {
    row.phases = {{fields.figure("product_ns"), fields.figure("quotient_ns"),
                   fields.figure("reduction_ns"), fields.figure("waiting_ns")}};
  }
  if (!fields.flag("projected")) return;
  row.speedup_range = fields.maybe_interval("speedup");
  row.projection = {.ns = fields.interval("ns"),
                    .serial = fields.figure("serial_ns"),
                    .parallel = fields.figure("parallel_ns"),
                    .exchange = fields.figure("exchange_ns")};
  if (!fields.has("base_threads")) return;
  row.projection->base_threads = fields.count("base_threads", 2, kMaxThreads);
  row.projection->base_ns = fields.figure("base_ns", kLeastTime);
  row.projection->base_model_ns = fields.maybe("base_model_ns");
}

Setup read_setup(const Fields& fields) {
  return {.method = fields.text_or("resolved_method", ""),
          .arithmetic = fields.text("arithmetic"),
          .n = fields.has("n") ? fields.count("n", 0) : 0,
          .isa = parse_isa(fields.text("isa")),
          .splits = fields.text_or("splits", ""),
          .threads = fields.count("threads_used", 1, kMaxThreads)};
}

Row read_row(const Fields& fields, Study study) {
  Row row{.spec = read_case(fields),
          .skipped = fields.text_or("skipped", ""),
          .oversubscribed = fields.flag("oversubscribed"),
          .fell_back = fields.figure("fell_back"),
          .kept_bytes = fields.maybe("kept_bytes", -kMostFigure),
          .peak_bytes = fields.maybe("peak_bytes", -kMostFigure),
          .efficiency = fields.maybe("efficiency"),
          .kernel_gain = fields.maybe("kernel_gain"),
          .of_mul = fields.maybe("of_mul"),
          .gmp_muls = fields.maybe("gmp_muls"),
          .too_close = fields.texts("too_close_to"),
          .winner = fields.flag("winner"),
          .paper_choice = fields.flag("paper_choice")};
  row.wrong = row.skipped.starts_with("WRONG");
  if (row.skipped.empty()) read_times(fields, row);
  if (!is_baseline(row.spec.method) && (row.measured() || fields.has("threads_used"))) {
    row.setup = read_setup(fields);
  }
  if (study != Study::paper_tables) return row;
  const int table = fields.count("paper_table", 1, kPaperTables);
  const bool degrees = table == kTableOfDegrees;
  row.paper = {table, fields.count(degrees ? "paper_n" : "paper_cycles", 1),
               degrees ? std::nullopt : std::optional(fields.figure("paper_ratio", kLeastTime)),
               fields.maybe("our_ratio"), fields.maybe_interval("our_ratio")};
  return row;
}

Finish read_finish(const Fields& fields) {
  if (!is_race(fields.text("op"))) refuse("unknown operation {}", excerpt(fields.text("op")));
  return {fields.text("op"),
          fields.text("subject"),
          fields.text("contestant"),
          fields.text("field"),
          {.least = fields.figure("min_ns"),
           .median = fields.figure("median_ns"),
           .repetitions = fields.count("repetitions", 0)},
          fields.maybe("speedup"),
          fields.maybe("paper_ratio")};
}

Choice read_choice(const Fields& fields, const Rows& rows) {
  const auto row_named = [&](const std::string& who) {
    const Row* row = fastest(rows, [&](const Row& other) { return other.who() == who; });
    if (row == nullptr) refuse("{} is not among the results", excerpt(who));
    return *row;
  };
  const auto row_of = [&](const Fields& in, const std::string& prefix) {
    return row_named(Row{.spec = {.method = in.text(prefix + "method"),
                                  .threads = in.count(prefix + "threads", 1, kMaxThreads)}}
                         .who());
  };
  const auto rival = [&](const std::string& key) {
    return fields.has(key) ? std::optional(row_named(fields.text(key))) : std::nullopt;
  };
  Choice choice{.winner = row_of(fields, ""),
                .runner_up = rival("runner_up"),
                .faster_baseline = rival("faster_baseline"),
                .integer = {},
                .field_picks = {},
                .paper_advice = fields.text("paper_advice"),
                .command = fields.text("command"),
                .cpp = fields.texts("cpp")};
  if (!fields.has("integer_method")) return choice;
  choice.integer = row_of(fields, "integer_");
  choice.field_picks = fields.text("field_picks");
  choice.threads_asked = fields.count("threads_asked", 0);
  if (!fields.has("generation")) return choice;
  const Fields pmns(fields.at("generation"));
  choice.generation = {row_of(pmns, ""), pmns.text("auto_picks"), pmns.figure("seconds"),
                       pmns.maybe("break_even", 1), pmns.text("command")};
  return choice;
}

// The curves do not name their study.
Study study_of(const detail::Json& json) {
  const detail::Json& results = json.at("results");
  if (json.contains("choice")) return Study::choose;
  if (results.empty()) return Study::sweep;
  if (results.front().contains("contestant")) return Study::curves;
  return static_cast<Study>(
      detail::find_name("study", Fields(results.front()).text("study"), kStudyNames));
}

Saved read_report(detail::Json json) {
  if (!json.contains("machine") || !json.contains("results") || !json.at("results").is_array()) {
    refuse("it is no report of bench or choose, which has a machine and a list of results");
  }
  migrate_report(json);
  Saved saved{{.study = within("result 1", [&] { return study_of(json); })},
              within("machine", [&] { return read_machine(Fields(json.at("machine"))); })};
  Report& report = saved.report;
  const detail::Json& results = json.at("results");
  if (report.study == Study::roadmap && results.size() > kMostRoadmapResults) {
    refuse("a roadmap has at most {} results", kMostRoadmapResults);
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    within(fmt::format("result {}", i + 1), [&] {
      const Fields fields(results[i]);
      report.study == Study::curves ? report.finishes.push_back(read_finish(fields))
                                    : report.rows.push_back(read_row(fields, report.study));
    });
  }
  if (report.study == Study::choose) {
    report.choice =
        within("choice", [&] { return read_choice(Fields(json["choice"]), report.rows); });
  }
  return saved;
}

}  // namespace

Saved load_report(const std::filesystem::path& file) {
  const std::string bytes = detail::read_file(file, kMostBytes);
  return within(file.string(),
                [&] { return read_report(detail::parse_json(detail::decode_text(bytes))); });
}

Saved as_saved(const Report& report, const Machine& machine) {
  return read_report(detail::Json::parse(to_json(report, machine)));
}

}  // namespace pmns::bench
