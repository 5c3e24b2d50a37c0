#include <fmt/ranges.h>

#include "bench/compare.hpp"
#include "bench/contestants/baselines.hpp"
#include "bench/curves/races.hpp"
#include "bench/projection.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "parallel/cores.hpp"
#include "toeplitz/plan.hpp"

namespace pmns::bench {
namespace {

using Names = std::vector<std::string>;

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Replaces each case by one copy for each value, as `apply` changes it. No values, no change.
template <class Values, class Apply>
void vary(std::vector<Case>& cases, const Values& values, Apply apply) {
  if (values.empty()) return;
  std::vector<Case> varied;
  for (const Case& spec : cases) {
    for (const auto& value : values) apply(varied.emplace_back(spec), value);
  }
  cases = std::move(varied);
}

std::vector<int> threads_for(const Sweep& sweep, Op op) {
  if (sweep.threads.empty() && is_serial(op)) return {1};
  std::vector<int> threads = sweep.threads;
  if (threads.empty()) threads = {1, std::min(detail::available_cores(), 8)};
  if (sweep.project) threads.insert(threads.end(), {1, 2});
  std::sort(threads.begin(), threads.end());
  return threads;
}

std::vector<std::optional<std::string>> plans_for(const Sweep& sweep, const Case& spec,
                                                  Store& store) {
  std::vector<std::optional<std::string>> plans;
  if (!is_pmns(spec.method)) return plans;
  const Method method = method_tried_first(spec);
  if (method == Method::spectral || method == Method::residue) return plans;
  for (const std::string& name : sweep.splits) {
    if (name == "default" || name == "all") {
      plans.emplace_back();
    } else {
      plans.emplace_back(name == "none" ? "" : name);
    }
    if (name != "all") continue;
    try {
      const Names all = detail::possible_splits(store.parameters(spec).n());
      plans.insert(plans.end(), all.begin(), all.end());
    } catch (const Error&) {
      continue;  // The row for the default plan will give the reason.
    }
  }
  return plans;
}

// The settings of a Field, which a function or an RSA key does not take.
std::vector<Case> field_variants(const Sweep& sweep, Case base, Store& store) {
  base.always_partition = sweep.always_partition;
  std::vector<Case> by_isa = {base}, cases;
  vary(by_isa, sweep.isas, [](Case& spec, Isa isa) { spec.isa = isa; });
  for (const Case& one : by_isa) {
    std::vector<Case> by_plan = {one};
    vary(by_plan, plans_for(sweep, one, store),
         [](Case& spec, const auto& plan) { spec.splits = plan; });
    cases.insert(cases.end(), by_plan.begin(), by_plan.end());
  }
  vary(cases, sweep.schedulers, [](Case& spec, Scheduler s) { spec.scheduler = s; });
  return cases;
}

std::vector<Case> method_cases(const Sweep& sweep, Case base, Store& store) {
  if (!method_obstacle(base).empty()) return {base};
  if (is_pmns(base.method)) base.recipe = sweep.recipe;
  std::vector<Case> cases = {base};
  if (!is_function(base.op) && !is_rsa(base.op)) cases = field_variants(sweep, base, store);
  vary(cases, threads_for(sweep, base.op), [](Case& spec, int threads) {
    spec.threads = threads;
    if (threads == 1) spec = on_one_thread(spec);
  });
  return cases;
}

// A function always has its row. Where no PMNS exists, one row that says so is enough.
Names methods_for(const Sweep& sweep, Case base) {
  Names names = sweep.methods;
  std::erase_if(names, is_baseline);
  if (is_function(base.op)) {
    std::erase(names, kField);
    names.emplace_back(kFunction);
  } else if (sweep.methods.empty()) {
    for (const std::string& name : method_names()) {
      base.method = name;
      if (name == kAuto || method_obstacle(base).empty()) names.push_back(name);
    }
  }
  return names;
}

// One case for each table of the report, with no contestant yet.
std::vector<Case> contests(const Sweep& sweep, Store& store) {
  std::vector<Case> all;
  for (const Op op : sweep.ops.empty() ? std::vector{Op::mul} : sweep.ops) {
    std::vector<Case> cases = {{.op = op}};
    if (has_exponent(op)) {
      vary(cases, sweep.exponent_bits, [](Case& spec, int e) { spec.workload.exponent_bits = e; });
    }
    vary(cases, subjects_for(sweep, op, store),
         [](Case& spec, const Subject& subject) { spec.subject = subject; });
    if (is_counted(op)) {
      vary(cases, sweep.batches, [&](Case& spec, int batch) {
        spec.workload.batch = batch;
        spec.workload.batch_varies = sweep.batches.size() > 1;
      });
    }
    all.insert(all.end(), cases.begin(), cases.end());
  }
  return all;
}

// A baseline that cannot run gets a row only if it was asked for by name.
std::vector<Case> baseline_cases(const Sweep& sweep, Case base) {
  const Names all = baseline_names();
  const bool some_named = std::any_of(all.begin(), all.end(), [&](const std::string& name) {
    return contains(sweep.methods, name);
  });
  const bool wants_all =
      contains(sweep.baselines, "all") || (sweep.baselines.empty() && !some_named);
  std::vector<Case> cases = {reference_case(base)};
  for (const std::string& name : all) {
    base.method = name;
    const bool named = contains(sweep.methods, name) || contains(sweep.baselines, name);
    if (named || (wants_all && baseline_obstacle(base).empty())) cases.push_back(base);
  }
  if (is_batch(base.op)) {
    vary(cases, threads_for(sweep, base.op), [](Case& spec, int t) { spec.threads = t; });
  }
  return cases;
}

}  // namespace

void check_sweep(const Sweep& sweep) {
  const Names baselines = baseline_names();
  for (const std::string& name : sweep.methods) {
    if (!is_baseline(name) || contains(baselines, name)) continue;
    refuse("unknown method '{}'; the methods are {}, and the baselines are {}", name,
           fmt::join(method_names(), ", "), fmt::join(baselines, ", "));
  }
  for (const std::string& name : sweep.baselines) {
    if (name == "all" || name == "none" || contains(baselines, name)) continue;
    refuse("unknown baseline '{}'; the baselines are {}, all, none", name,
           fmt::join(baselines, ", "));
  }
  for (const std::string& name : sweep.splits) {
    if (contains({"none", "default", "all"}, name)) continue;
    if (!name.empty() && name.find_first_not_of("23") == std::string::npos) continue;
    refuse("unknown split plan '{}'; give none, default, all, or 2s and 3s such as 32", name);
  }
  const std::vector<Op> ops = sweep.ops.empty() ? std::vector{Op::mul} : sweep.ops;
  if (sweep.phases && std::none_of(ops.begin(), ops.end(), has_phases)) {
    throw Error("phases are for the operations " + has_phases.names());
  }
  constexpr OpSet kProjected = has_phases | is_throughput;
  if (sweep.project && std::none_of(ops.begin(), ops.end(), kProjected)) {
    throw Error("projections are for the operations " + kProjected.names());
  }
  if (!sweep.batches.empty() && std::none_of(ops.begin(), ops.end(), is_counted)) {
    throw Error("a batch size is for the operations " + is_counted.names());
  }
  if (!sweep.exponent_bits.empty() && std::none_of(ops.begin(), ops.end(), has_exponent)) {
    throw Error("an exponent's length is for the operations " + has_exponent.names());
  }
  constexpr OpSet kFieldless = is_function | is_rsa;
  if (!sweep.isas.empty() && std::any_of(ops.begin(), ops.end(), kFieldless)) {
    throw Error(kFieldless.names() + " take no instruction set; set PMNS_ISA instead");
  }
}

std::vector<Subject> subjects_for(const Sweep& sweep, Op op, Store& store) {
  std::vector<Subject> subjects = sweep.subjects;
  for (const int bits : sweep.sizes) {
    subjects.push_back(is_rsa(op)                             ? store.rsa_subject(bits)
                       : sweep.random || op == Op::next_prime ? random_subject(bits)
                                                              : store.subject_of_size(bits));
  }
  return subjects;
}

std::vector<Case> cases_of(const Sweep& sweep, Store& store) {
  check_sweep(sweep);
  const std::vector<Case> bases = contests(sweep, store);
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Case>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };
  for (Case base : bases) {
    add(baseline_cases(sweep, base));
    for (const std::string& method : methods_for(sweep, base)) {
      base.method = method;
      add(method_cases(sweep, base, store));
    }
  }
  for (const Case& base : bases) {
    if (is_priced(base.op)) add({reference_case({.subject = base.subject})});
  }
  return cases;
}

Report run_sweep(Session& session, const Sweep& sweep) {
  const std::vector<Case> cases = cases_of(sweep, session.store);
  Rows rows = session.measure(sweep.project ? with_evidence(cases) : cases,
                              {.phases = sweep.phases || sweep.project, .memory = sweep.memory});
  if (sweep.project) add_projections(rows);
  return {rows};
}

std::vector<Table> lay_out(const Report& report, const Machine& machine) {
  const Rows& rows = report.rows;
  if (report.study == Study::curves) return lay_out_races(report.finishes);
  if (report.choice) return lay_out_choice(*report.choice, rows, machine.cores);
  std::vector<Table> tables = report.study == Study::roadmap        ? lay_out_roadmap(rows)
                              : report.study == Study::paper_tables ? lay_out_paper_tables(rows)
                                                                    : timing_tables(rows);
  for (const Table& table : breakdown_tables(rows)) tables.push_back(table);
  explain_marks(rows, tables);
  return tables;
}

std::vector<int> core_counts(int most) {
  std::vector<int> counts;
  for (const int count : {1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128}) {
    if (count < most) counts.push_back(count);
  }
  counts.push_back(std::min(most, kMaxThreads));
  return counts;
}

}  // namespace pmns::bench
