#include <cmath>

#include "bench/compare.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

// Up to this size every method generates within a second or two.
constexpr int kProbeBits = 4096;

// Measures at kProbeBits the methods that would be slow to generate. It then supposes that each
// grows no faster than 2-way splitting allows, and uses every thread perfectly. Returns a row for
// each that would lose even so.
Rows prune(Session& session, const Question& question, int threads) {
  const int bits = question.subject.bits();
  if (question.try_all || bits <= kProbeBits || !question.subject.pmns_obstacle.empty()) return {};
  std::string favourite;
  try {
    favourite = to_string(
        session.store.parameters({.subject = question.subject, .method = kAuto}).method());
  } catch (const Error&) {
    return {};  // The rows will give the reason.
  }
  std::vector<Case> probes = {{.subject = question.subject, .method = favourite}};
  for (const std::string& method : method_names(Family::pmns)) {
    if (method == favourite) continue;
    if (session.store.has({.subject = question.subject, .method = method})) continue;
    probes.push_back({.subject = session.store.subject_of_size(kProbeBits), .method = method});
  }
  if (probes.size() == 1) return {};

  const Rows rows = session.measure(probes);
  if (!rows[0].timing) return {};
  const double growth = std::pow(static_cast<double>(bits) / kProbeBits, std::log2(3.0));
  // Threads share one operation's latency, but in a batch they help every method alike.
  const int sharing = is_batch(question.op) ? 1 : threads;
  Rows pruned;
  for (auto probe = rows.begin() + 1; probe != rows.end(); ++probe) {
    if (!probe->timing || probe->timing->least * growth / sharing < rows[0].timing->least) continue;
    pruned.push_back({.spec = {.op = question.op,
                               .subject = question.subject,
                               .method = probe->spec.method,
                               .workload = question.workload},
                      .skipped = "slow to generate, cannot win; --all tries it"});
  }
  return pruned;
}

// The fastest that matches, unless the same method on fewer threads is within the noise of it.
template <class Predicate>
std::optional<Row> pick(const Rows& rows, Predicate matches) {
  const Row* best = fastest(rows, matches);
  if (best == nullptr) return std::nullopt;
  for (const Row& row : rows) {
    if (row.measured() && row.spec.method == best->spec.method &&
        row.spec.threads < best->spec.threads && too_close(row, *best)) {
      return row;
    }
  }
  return *best;
}

std::string command_for(const Case& spec, const Question& question) {
  const bool power = has_exponent(spec.op);
  return fmt::format("pmns {} {}{} --method {} --threads {} {}", power ? "pow" : "mul",
                     question.modulus_arguments,
                     is_pmns(spec.method) ? question.factor_arguments : "", spec.method,
                     spec.threads, power ? "BASE EXPONENT" : "A B");
}

std::vector<std::string> cpp_for(const Case& spec) {
  if (!is_pmns(spec.method)) {
    return {fmt::format("pmns::Field field(n, {{.threads = {}, .method = pmns::Method::{}}});",
                        spec.threads, spec.method)};
  }
  return {fmt::format("auto params = pmns::generate(p, {{.method = pmns::Method::{}{}}});",
                      spec.method, spec.subject.factors.empty() ? "" : ", .factors = factors"),
          fmt::format("pmns::Field field(params, {{.threads = {}}});", spec.threads)};
}

Choice decide(const Rows& rows, const Question& question, Store& store) {
  const auto best_of = [&](Family family) {
    return pick(rows, [&](const Row& row) { return family_of(row.spec.method) == family; });
  };
  const std::optional<Row> integer = best_of(Family::integer), pmns = best_of(Family::pmns);
  if (!integer && !pmns) throw Error("no method gave GMP's result for this modulus");
  const Row& winner =
      !integer || (pmns && pmns->timing->least < integer->timing->least) ? *pmns : *integer;
  const Case& spec = winner.spec;
  Choice choice{
      .winner = winner,
      .runner_up =
          pick(rows, [&](const Row& row) { return row.setup && row.spec.method != spec.method; }),
      .faster_baseline = pick(
          rows,
          [&](const Row& row) { return !row.setup && row.timing->least < winner.timing->least; }),
      .integer = integer,
      .field_picks = std::string(to_string(Field(spec.subject.modulus).method())),
      .paper_advice = paper_advice(spec.subject.bits()).reason,
      .command = command_for(spec, question),
      .cpp = cpp_for(spec),
      .threads_asked = question.threads};
  if (!pmns || !integer) return choice;

  const double seconds = store.generation_seconds(pmns->spec);
  choice.generation = {
      .row = *pmns,
      .auto_picks = std::string(
          to_string(store.parameters({.subject = spec.subject, .method = kAuto}).method())),
      .seconds = seconds,
      .break_even = break_even(*pmns, seconds, *integer),
      .command = fmt::format("pmns gen {}{} --method {} -o params.json", question.modulus_arguments,
                             question.factor_arguments, pmns->spec.method)};
  return choice;
}

}  // namespace

std::optional<double> break_even(const Row& pmns, double generation_seconds, const Row& integer) {
  const double saving = integer.timing->least - pmns.timing->least;
  if (saving <= 0 || too_close(pmns, integer)) return std::nullopt;
  const double outlay = 1e9 * generation_seconds + pmns.setup_ns - integer.setup_ns;
  return std::max(1.0, std::ceil(outlay / saving));
}

void check_choosable(Op op) {
  if (!(is_function | is_rsa | is_setup)(op)) return;
  refuse("choose compares methods on the arithmetic of a Field; time {} with bench", to_string(op));
}

Report run_choose(Session& session, const Question& question) {
  check_choosable(question.op);
  const int threads = std::min(question.threads, detail::available_cores());
  const Rows pruned = prune(session, question, threads);
  Sweep sweep{
      .subjects = {question.subject}, .ops = {question.op}, .threads = core_counts(threads)};
  if (const int bits = question.workload.exponent_bits; bits > 0) sweep.exponent_bits = {bits};
  sweep.methods = method_names(Family::pmns);
  if (!question.subject.pmns_obstacle.empty()) sweep.methods = {kAuto};
  for (const Row& row : pruned) std::erase(sweep.methods, row.spec.method);
  for (const std::string& method : method_names(Family::integer)) sweep.methods.push_back(method);
  Report report{.rows = session.measure(cases_of(sweep, session.store)), .study = Study::choose};
  Rows& rows = report.rows;
  // A field that leaves threads unused repeats a row with fewer.
  std::erase_if(rows,
                [](const Row& row) { return row.setup && row.setup->threads < row.spec.threads; });
  compare(rows);
  rows.insert(rows.end(), pruned.begin(), pruned.end());

  const Choice& choice = report.choice.emplace(decide(rows, question, session.store));
  for (Row& row : rows) row.winner = row.spec.name() == choice.winner.spec.name();
  return report;
}

std::vector<Table> lay_out_choice(const Choice& choice, const Rows& rows, int cores) {
  std::vector<Table> tables = timing_tables(rows);
  if (cores < choice.threads_asked) {
    tables.push_back(
        {.paragraphs = {fmt::format("The budget of {} threads was cut to this machine's {} core{}.",
                                    choice.threads_asked, cores, cores == 1 ? "" : "s")}});
  }
  explain_marks(rows, tables);
  tables.insert(tables.begin(), verdict(choice, rows));
  return tables;
}

}  // namespace pmns::bench
