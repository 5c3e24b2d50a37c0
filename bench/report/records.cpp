// Rows as flat records, in JSON and in CSV.
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/contestants/baselines.hpp"
#include "bench/report/report.hpp"

namespace pmns::bench {
namespace {

using Json = nlohmann::ordered_json;

// Four decimals, and no fewer than four digits, are finer than any noise and keep the files
// readable.
Json number(std::optional<double> x) {
  if (!x) return {};
  return std::stod(std::abs(*x) < 0.1 ? fmt::format("{:.3e}", *x) : fmt::format("{:.4f}", *x));
}

void add_interval(Json& json, const std::string& key, const std::optional<Interval>& interval) {
  if (!interval) return;
  json[key + "_low"] = number(interval->low);
  json[key + "_high"] = number(interval->high);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void add_measurement(Json& json, const Row& row) {
  const bool measured = row.measured();
  const Timing timing = row.timing.value_or(Timing{});
  json["ns"] = row.timing ? number(timing.least) : Json();
  json["speedup"] = number(row.speedup);
  json["reference"] = reference_for(row.spec);
  json["min_ns"] = measured ? number(timing.least) : Json();
  json["median_ns"] = measured ? number(timing.median) : Json();
  json["spread"] = measured && timing.repetitions > 1 ? number(timing.spread) : Json();
  json["repetitions"] = timing.repetitions;
  json["efficiency"] = number(row.efficiency);
  json["oversubscribed"] = row.oversubscribed;
  json["fell_back"] = number(row.fell_back);
  json["projected"] = row.projection.has_value();
  json["too_close_to"] = row.too_close;
  json["skipped"] = text_or_null(row.skipped);
}

void add_settings(Json& json, const Row& row) {
  const Case& spec = row.spec;
  json["modulus"] = spec.subject.name;
  json["label"] = spec.label();
  json["baseline"] = is_baseline(spec.method);
  if (is_counted(spec.op)) json["batch"] = spec.items();
  if (has_exponent(spec.op)) json["exponent_bits"] = spec.exponent_bits();
  if (!is_baseline(spec.method) && !(is_function | is_rsa)(spec.op)) {
    json["scheduler"] = to_string(spec.scheduler);
  }
  json["pmns"] = row.family() == Family::pmns;
  json["arithmetic"] = row.setup                  ? Json(row.setup->arithmetic)
                       : is_baseline(spec.method) ? Json(spec.method)
                                                  : Json();
  if (!row.setup) return;
  if (spec.method != kFunction) json["resolved_method"] = row.setup->method;
  if (is_pmns(spec.method)) json["n"] = row.setup->n;
  json["isa"] = to_string(row.setup->isa);
  if (is_pmns(spec.method)) json["splits"] = describe_splits(row.setup->splits);
  json["threads_used"] = row.setup->threads;
}

void add_findings(Json& json, const Row& row) {
  if (row.kernel_gain) json["kernel_gain"] = number(row.kernel_gain);
  if (row.of_mul) json["of_mul"] = number(row.of_mul);
  if (row.gmp_muls) json["gmp_muls"] = number(row.gmp_muls);
  if (row.kept_bytes) json["kept_bytes"] = std::llround(*row.kept_bytes);
  if (row.peak_bytes) json["peak_bytes"] = std::llround(*row.peak_bytes);
  if (row.phases) {
    constexpr std::array kKeys = {"product_ns", "quotient_ns", "reduction_ns", "waiting_ns"};
    for (std::size_t i = 0; i < kKeys.size(); ++i) json[kKeys[i]] = number((*row.phases)[i]);
  }
  if (row.projection) {
    json["serial_ns"] = number(row.projection->serial);
    json["parallel_ns"] = number(row.projection->parallel);
    json["exchange_ns"] = number(row.projection->exchange);
    add_interval(json, "ns", row.projection->ns);
    add_interval(json, "speedup", row.speedup_range);
  }
  if (row.projection && row.projection->base_threads > 0) {
    json["base_threads"] = row.projection->base_threads;
    json["base_ns"] = number(row.projection->base_ns);
    json["base_model_ns"] = number(row.projection->base_model_ns);
  }
  if (row.winner) json["winner"] = true;
  if (row.paper_choice) json["paper_choice"] = true;
  if (row.paper) {
    json["paper_table"] = row.paper->table;
    json[row.paper->ratio ? "paper_cycles" : "paper_n"] = row.paper->figure;
    json["paper_ratio"] = number(row.paper->ratio);
    json["our_ratio"] = number(row.paper->ours);
    add_interval(json, "our_ratio", row.paper->our_range);
  }
}

Json record(const Row& row, Study study) {
  Json json;
  json["op"] = to_string(row.spec.op);
  json["bits"] = row.spec.subject.bits();
  json["method"] = row.spec.method;
  json["threads"] = row.spec.threads;
  add_measurement(json, row);
  add_settings(json, row);
  add_findings(json, row);
  json["first_decile_ns"] = row.measured() ? number(row.timing->first_decile) : Json();
  json["unsteady"] = row.unsteady();
  json["task"] = row.spec.task();
  json["study"] = kStudyNames.at(static_cast<std::size_t>(study));
  return json;
}

Json record(const Finish& finish) {
  Json json;
  json["op"] = finish.op;
  json["subject"] = finish.subject;
  json["contestant"] = finish.contestant;
  json["field"] = finish.field;
  json["min_ns"] = finish.timing.least;
  json["median_ns"] = finish.timing.median;
  json["repetitions"] = finish.timing.repetitions;
  json["speedup"] = finish.speedup ? Json(*finish.speedup) : Json();
  json["paper_ratio"] = finish.paper_ratio ? Json(*finish.paper_ratio) : Json();
  return json;
}

Json records_of(const Report& report) {
  Json records = Json::array();
  for (const Row& row : report.rows) records.push_back(record(row, report.study));
  for (const Finish& finish : report.finishes) records.push_back(record(finish));
  return records;
}

Json record(const Machine& machine) {
  Json json;
  json["cpu"] = machine.cpu;
  json["cores"] = machine.cores;
  json["isa"] = machine.isa;
  json["ifma"] = machine.ifma;
  json["compiler"] = machine.compiler;
  json["build"] = machine.build;
  for (const auto& [library, version] : machine.versions) json[library] = version;
  if (!machine.gmp_build.empty()) json["gmp_build"] = machine.gmp_build;
  return json;
}

Json record(const Generation& generation) {
  Json json;
  json["method"] = generation.row.spec.method;
  json["threads"] = generation.row.spec.threads;
  json["auto_picks"] = generation.auto_picks;
  json["seconds"] = number(generation.seconds);
  json["break_even"] = generation.break_even ? Json(std::llround(*generation.break_even)) : Json();
  json["command"] = generation.command;
  return json;
}

Json record(const Choice& choice) {
  const Row& winner = choice.winner;
  Json json;
  json["method"] = winner.spec.method;
  json["threads"] = winner.spec.threads;
  json["speedup"] = number(winner.speedup);
  json["runner_up"] = choice.runner_up ? Json(choice.runner_up->who()) : Json();
  json["margin"] =
      choice.runner_up ? number(choice.runner_up->timing->least / winner.timing->least) : Json();
  json["faster_baseline"] = choice.faster_baseline ? Json(choice.faster_baseline->who()) : Json();
  json["paper_advice"] = choice.paper_advice;
  json["command"] = choice.command;
  json["cpp"] = choice.cpp;
  json["pmns"] = is_pmns(winner.spec.method);
  json["fastest"] = choice.faster_baseline.value_or(winner).spec.method;
  if (!choice.integer) return json;
  json["integer_method"] = choice.integer->spec.method;
  json["integer_threads"] = choice.integer->spec.threads;
  json["threads_asked"] = choice.threads_asked;
  json["field_picks"] = choice.field_picks;
  json["generation"] = choice.generation ? record(*choice.generation) : Json();
  return json;
}

// RFC 4180. A spreadsheet would run text that starts like a formula, unless an apostrophe leads.
std::string csv_field(const Json& value, bool always_quoted) {
  if (value.is_null()) return "";
  if (value.is_primitive() && !value.is_string()) return value.dump();
  std::string text = printable(
      value.is_array() ? fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), "; "))
                       : value.get<std::string>());
  if (!text.empty() && text.find_first_of("=+-@") == text.find_first_not_of(' ')) {
    text.insert(0, "'");
  }
  if (!always_quoted && text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

}  // namespace

std::string to_json(const Report& report, const Machine& machine) {
  Json json;
  json["machine"] = record(machine);
  json["results"] = records_of(report);
  if (report.choice) json["choice"] = record(*report.choice);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_csv(const Report& report, const Machine& machine) {
  Json records = records_of(report);
  Json columns = Json::object();
  for (const Json& json : records) columns.update(json);
  const bool curves = report.study == Study::curves;
  const Json facts = curves ? Json::object() : record(machine);
  for (const auto& fact : facts.items()) {
    const std::string key = "machine_" + fact.key();
    columns[key] = nullptr;
    for (Json& json : records) json[key] = fact.value();
  }

  std::vector<std::string> keys;
  for (const auto& column : columns.items()) keys.push_back(column.key());
  std::string text = fmt::format("{}\n", fmt::join(keys, ","));
  for (Json& json : records) {
    for (const std::string& key : keys) text += csv_field(json[key], curves) + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace pmns::bench
