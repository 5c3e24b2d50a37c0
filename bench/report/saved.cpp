#include "bench/report/saved.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <pmns/error.hpp>
#include <set>

#include "bench/contestants/baselines.hpp"
#include "bench/curves/races.hpp"
#include "bench/studies/studies.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pmns::bench {
namespace {

using Json = nlohmann::ordered_json;
using detail::excerpt;

// A sweep of this many rows takes 20 minutes. A roadmap on 256 cores has about 200.
constexpr std::size_t kMostResults = 10000, kMostRoadmapResults = 1000;
constexpr std::size_t kMostBytes = 32 << 20, kMostKeys = 200, kLongestText = 8192;
constexpr int kDeepest = 8;
constexpr int kMostCount = 1 << 30;
constexpr double kMostFigure = 1e18, kLeastTime = 1e-6;

Json parse_within_limits(const std::string& text) {
  // The parser would take it for the end of the file.
  if (text.find('\0') != std::string::npos) throw Error("it holds a zero byte, and so is no JSON");
  std::size_t containers = 0, values = 0;
  std::array<std::set<std::string>, kDeepest + 2> keys;
  const auto limit = [&](int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    const auto level = static_cast<std::size_t>(depth);
    if (depth > kDeepest) throw Error(fmt::format("it is nested more than {} deep", kDeepest));
    if (event == Event::object_start) keys[level + 1].clear();
    if ((event == Event::object_start && ++containers > kMostResults + 4) ||
        (event != Event::key && ++values > kMostResults * kMostKeys)) {
      throw Error(fmt::format("it is too large: the limit is {} results", kMostResults));
    }
    if (!value.is_string()) return true;
    const auto& word = value.get_ref<const std::string&>();
    if (word.size() > kLongestText) {
      throw Error(fmt::format("{} is longer than {} bytes", excerpt(word), kLongestText));
    }
    if (event != Event::key) return true;
    if (!keys[level].insert(word).second) throw Error(excerpt(word) + " appears twice");
    if (keys[level].size() > kMostKeys)
      throw Error(fmt::format("a record has over {} fields", kMostKeys));
    return true;
  };
  try {
    return Json::parse(text, limit);
  } catch (const Json::parse_error& error) {
    throw Error(
        error.byte > text.size()
            ? "it is empty or truncated"
            : fmt::format("it is not valid JSON at byte {}; save one report with --format json",
                          error.byte));
  } catch (const Json::out_of_range&) {
    throw Error("it holds a number that is out of range");
  }
}

// The fields of one record. A null is as good as absent.
class Fields {
 public:
  Fields(const Json& json, std::string where) : json_(json), where_(std::move(where)) {
    if (!json.is_object()) refuse("it must be an object");
  }

  [[noreturn]] void refuse(const std::string& why) const { throw Error(where_ + ": " + why); }

  [[nodiscard]] bool has(const std::string& key) const {
    const auto found = json_.find(key);
    return found != json_.end() && !found->is_null();
  }

  [[nodiscard]] const Json& at(const std::string& key) const {
    if (!has(key)) refuse(excerpt(key) + " is missing");
    return json_.at(key);
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (!at(key).is_string()) refuse(excerpt(key) + " must be text");
    return at(key).get<std::string>();
  }

  [[nodiscard]] std::string text_or(const std::string& key, const std::string& otherwise) const {
    return has(key) ? text(key) : otherwise;
  }

  [[nodiscard]] std::vector<std::string> texts(const std::string& key) const {
    const Json& list = at(key);
    const auto is_text = [](const Json& item) { return item.is_string(); };
    if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_text)) {
      refuse(excerpt(key) + " must be a list of texts");
    }
    return list.get<std::vector<std::string>>();
  }

  [[nodiscard]] bool flag(const std::string& key) const {
    if (has(key) && !at(key).is_boolean()) refuse(excerpt(key) + " must be true or false");
    return has(key) && at(key).get<bool>();
  }

  [[nodiscard]] double figure(const std::string& key, double least = 0,
                              double most = kMostFigure) const {
    const double x = at(key).is_number() ? at(key).get<double>() : NAN;
    if (x >= least && x <= most) return x;
    refuse(fmt::format("{} must be a number from {} to {}", excerpt(key), least, most));
  }

  [[nodiscard]] std::optional<double> maybe(const std::string& key, double least = 0) const {
    return has(key) ? std::optional(figure(key, least)) : std::nullopt;
  }

  [[nodiscard]] int count(const std::string& key, int least, int most = kMostCount) const {
    const double x = figure(key, least, most);
    if (x != std::floor(x)) refuse(excerpt(key) + " must be a whole number");
    return static_cast<int>(x);
  }

  [[nodiscard]] std::optional<Interval> interval(const std::string& key) const {
    if (!has(key + "_low") && !has(key + "_high")) return std::nullopt;
    const double low = figure(key + "_low");
    return Interval{low, figure(key + "_high", low)};
  }

  /// Reads a name with one of the library's parsers, whose Error lists the valid ones.
  template <class Parse>
  [[nodiscard]] auto named(const std::string& key, Parse parse) const {
    const std::string name = printable(text(key));
    try {
      return parse(name);
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

 private:
  const Json& json_;
  std::string where_;
};

Machine read_machine(const Json& json) {
  const Fields fields(json, "machine");
  Machine machine{fields.text("cpu"),
                  fields.count("cores", 1),
                  fields.text("isa"),
                  fields.flag("ifma"),
                  fields.text("compiler"),
                  fields.text("build"),
                  {}};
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
  if (spec.label() != label) fields.refuse("the label must start with the method");
}

Case read_case(const Fields& fields) {
  Case spec{.op = fields.named("op", parse_ops).front(),
            .subject = {.name = fields.text("modulus")},
            .method = fields.text("method"),
            .threads = fields.count("threads", 1, kMaxThreads)};
  if (is_baseline(spec.method) != fields.flag("baseline")) {
    fields.refuse("unknown method " + excerpt(spec.method));
  }
  // Only an even modulus has another reference than an odd one.
  mpz_class& modulus = spec.subject.modulus = 1;
  modulus <<= static_cast<unsigned>(fields.count("bits", 1, kMaxFieldBits) - 1);
  if (reference_for(spec) != fields.text("reference")) modulus |= 1;
  if (reference_for(spec) != fields.text("reference")) {
    fields.refuse("unknown reference " + excerpt(fields.text("reference")));
  }
  read_label(fields, spec);

  // The task says which of these were asked for. Without one, `settle_batches` has the last word.
  const std::string task = fields.text_or("task", " of -bit");
  if (is_counted(spec.op) && task.find(" of ") != std::string::npos) {
    spec.workload = {.batch = fields.count("batch", 1), .batch_varies = true};
  }
  if (fields.has("exponent_bits") && task.find("-bit") != std::string::npos) {
    spec.workload.exponent_bits = fields.count("exponent_bits", 1);
  }
  return spec;
}

// The first release did not say whether --batch was given. It was if any size is not the default.
void settle_batches(Rows& rows) {
  const bool given = std::any_of(rows.begin(), rows.end(), [](const Row& row) {
    Case plain = row.spec;
    plain.workload = {};
    return plain.items() != row.spec.items();
  });
  for (Row& row : rows) {
    if (!given) row.spec.workload = {.exponent_bits = row.spec.workload.exponent_bits};
  }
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
  row.speedup_range = fields.interval("speedup");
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
  const std::string method = fields.text_or("resolved_method", "");
  return {.method = method,
          .arithmetic = fields.text_or("arithmetic", method),
          .n = fields.has("n") ? fields.count("n", 0) : 0,
          .isa = fields.named("isa", parse_isa),
          .splits = fields.text_or("splits", ""),
          .threads = fields.count("threads_used", 1, kMaxThreads)};
}

Row read_row(const Fields& fields, Study study) {
  Row row{.spec = read_case(fields),
          .skipped = fields.text_or("skipped", ""),
          .oversubscribed = fields.flag("oversubscribed"),
          .fell_back = fields.maybe("fell_back").value_or(0),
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
               fields.maybe("our_ratio"), fields.interval("our_ratio")};
  return row;
}

Finish read_finish(const Fields& fields) {
  if (!is_race(fields.text("op"))) fields.refuse("unknown operation " + excerpt(fields.text("op")));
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
    if (row == nullptr) fields.refuse(excerpt(who) + " is not among the results");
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
  const Fields pmns(fields.at("generation"), "generation");
  choice.generation = {row_of(pmns, ""), pmns.text("auto_picks"), pmns.figure("seconds"),
                       pmns.maybe("break_even", 1), pmns.text("command")};
  return choice;
}

// The curves do not name their study, nor did the first release.
Study study_of(const Json& json) {
  const Json& results = json.at("results");
  if (json.contains("choice")) return Study::choose;
  if (results.empty()) return Study::sweep;
  const Fields first(results.front(), "result 1");
  if (first.has("contestant")) return Study::curves;
  if (first.has("study")) {
    return static_cast<Study>(first.named("study", [](const std::string& name) {
      return detail::find_name("study", name, kStudyNames);
    }));
  }
  if (first.has("paper_table")) return Study::paper_tables;
  const auto wins = [](const Json& row) { return row.contains("winner"); };
  return std::any_of(results.begin(), results.end(), wins) ? Study::roadmap : Study::sweep;
}

Saved read_report(const Json& json) {
  if (!json.contains("machine") || !json.contains("results") || !json.at("results").is_array()) {
    throw Error("it is no report of bench or choose, which has a machine and a list of results");
  }
  Saved saved{{.study = study_of(json)}, read_machine(json.at("machine"))};
  Report& report = saved.report;
  const Json& results = json.at("results");
  if (report.study == Study::roadmap && results.size() > kMostRoadmapResults) {
    throw Error(fmt::format("a roadmap has at most {} results", kMostRoadmapResults));
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Fields fields(results[i], fmt::format("result {}", i + 1));
    if (report.study == Study::curves) {
      report.finishes.push_back(read_finish(fields));
    } else {
      report.rows.push_back(read_row(fields, report.study));
    }
  }
  if (!results.empty() && !results.front().contains("task")) settle_batches(report.rows);
  if (report.study == Study::choose) {
    report.choice = read_choice({Fields(json, "the report").at("choice"), "choice"}, report.rows);
  }
  return saved;
}

}  // namespace

Saved load_report(const std::filesystem::path& file) {
  const std::string bytes = detail::read_file(file, kMostBytes);
  try {
    return read_report(parse_within_limits(detail::decode_text(bytes)));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Saved as_saved(const Report& report, const Machine& machine) {
  return read_report(Json::parse(to_json(report, machine)));
}

}  // namespace pmns::bench
