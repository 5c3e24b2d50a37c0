// Rows as flat records, in JSON and in CSV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/contestants/baselines.hpp"
#include "bench/report/report.hpp"

namespace pmns::bench {
namespace {

using Json = nlohmann::ordered_json;

// Four decimals are finer than any noise, and keep the files readable.
Json number(std::optional<double> x) { return x ? Json(std::round(*x * 1e4) / 1e4) : Json(); }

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
  }
  if (row.winner) json["winner"] = true;
  if (row.paper_choice) json["paper_choice"] = true;
  if (row.paper) {
    json["paper_table"] = row.paper->table;
    json[row.paper->ratio ? "paper_cycles" : "paper_n"] = row.paper->figure;
    json["paper_ratio"] = number(row.paper->ratio);
    json["our_ratio"] = number(row.paper->ours);
  }
}

Json record(const Row& row) {
  Json json;
  json["op"] = to_string(row.spec.op);
  json["bits"] = row.spec.subject.bits();
  json["method"] = row.spec.method;
  json["threads"] = row.spec.threads;
  add_measurement(json, row);
  add_settings(json, row);
  add_findings(json, row);
  return json;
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
  json["integer_method"] = choice.integer.spec.method;
  json["field_picks"] = choice.field_picks;
  json["generation"] = choice.generation ? record(*choice.generation) : Json();
  return json;
}

// RFC 4180. A spreadsheet would run text that starts like a formula, unless an apostrophe leads.
std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_primitive() && !value.is_string()) return value.dump();
  std::string text = printable(
      value.is_array() ? fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), "; "))
                       : value.get<std::string>());
  if (!text.empty() && text.find_first_of("=+-@") == text.find_first_not_of(' ')) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

}  // namespace

std::string to_json(const Report& report, const Machine& machine) {
  Json json;
  json["machine"] = record(machine);
  Json& results = json["results"] = Json::array();
  for (const Row& row : report.rows) results.push_back(record(row));
  if (report.choice) json["choice"] = record(*report.choice);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_csv(const Rows& rows, const Machine& machine) {
  std::vector<Json> records;
  Json columns = Json::object();
  for (const Row& row : rows) columns.update(records.emplace_back(record(row)));
  const Json facts = record(machine);
  for (const auto& fact : facts.items()) {
    const std::string key = "machine_" + fact.key();
    columns[key] = nullptr;
    for (Json& json : records) json[key] = fact.value();
  }

  std::vector<std::string> keys;
  for (const auto& column : columns.items()) keys.push_back(column.key());
  std::string text = fmt::format("{}\n", fmt::join(keys, ","));
  for (Json& json : records) {
    for (const std::string& key : keys) text += csv_field(json[key]) + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace pmns::bench
