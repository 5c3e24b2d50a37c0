#include <fmt/format.h>

#include <cmath>
#include <pmns/error.hpp>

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
  if (question.try_all || bits <= kProbeBits) return {};
  const std::string favourite(
      to_string(resolved_method({.subject = question.subject, .method = "auto"})));
  std::vector<Case> probes = {{.subject = question.subject, .method = favourite}};
  for (const std::string& method : method_names()) {
    if (method == "auto" || method == favourite) continue;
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
    pruned.push_back(
        {.spec = {.op = question.op, .subject = question.subject, .method = probe->spec.method},
         .skipped = "slow to generate, cannot win; --all tries it"});
  }
  return pruned;
}

// The fastest, unless the same method on fewer threads is within the noise of it.
const Row& pick_winner(const Rows& rows) {
  const Row* winner = fastest(rows, [](const Row& row) { return row.setup.has_value(); });
  if (winner == nullptr) {
    const auto row = std::find_if(rows.begin(), rows.end(),
                                  [](const Row& other) { return is_pmns(other.spec.method); });
    throw Error("no method works for this modulus: " + row->skipped);
  }
  for (const Row& row : rows) {
    if (row.measured() && row.spec.method == winner->spec.method &&
        row.spec.threads < winner->spec.threads && too_close(row, *winner)) {
      return row;
    }
  }
  return *winner;
}

Choice decide(const Rows& rows, const Question& question) {
  const Row& winner = pick_winner(rows);
  const Case& spec = winner.spec;
  const auto copy = [](const Row* row) {
    return row != nullptr ? std::optional(*row) : std::nullopt;
  };
  const Row* runner_up =
      fastest(rows, [&](const Row& row) { return row.setup && row.spec.method != spec.method; });
  const Row* baseline = fastest(
      rows, [&](const Row& row) { return !row.setup && row.timing->least < winner.timing->least; });
  const bool power = is_power(spec.op);
  const std::string factors = spec.subject.factors.empty() ? "" : ", .factors = factors";
  return {.winner = winner,
          .runner_up = copy(runner_up),
          .faster_baseline = copy(baseline),
          .paper_advice = paper_advice(spec.subject.bits()).reason,
          .command = fmt::format("pmns {} {} --method {} --threads {} {}", power ? "pow" : "mul",
                                 question.modulus_arguments, spec.method, spec.threads,
                                 power ? "BASE EXPONENT" : "A B"),
          .cpp = {fmt::format("auto params = pmns::generate(p, {{.method = pmns::Method::{}{}}});",
                              spec.method, factors),
                  fmt::format("pmns::Field field(params, {{.threads = {}}});", spec.threads)}};
}

Table verdict(const Choice& choice) {
  const Row& winner = choice.winner;
  const double time = winner.timing->least;
  Table table{.title = fmt::format("Winner: {} on {} thread{}", winner.spec.method,
                                   winner.spec.threads, winner.spec.threads == 1 ? "" : "s"),
              .code = {choice.command}};
  std::string margin = fmt::format("Margin: {} times the speed of {}", ratio_cell(winner.speedup),
                                   reference_case(winner.spec).method);
  if (const auto& next = choice.runner_up) {
    margin +=
        fmt::format(", and {:.2f} times that of the next method, {}{}", next->timing->least / time,
                    next->who(), too_close(winner, *next) ? ", which is within the noise" : "");
  }
  table.paragraphs.push_back(margin + ".");
  if (const auto& baseline = choice.faster_baseline) {
    table.paragraphs.push_back(
        fmt::format("A baseline wins here: {} is {:.2f} times as fast as {}{}.", baseline->who(),
                    time / baseline->timing->least, winner.spec.method,
                    too_close(winner, *baseline) ? ", which is within the noise" : ""));
  }
  table.paragraphs.push_back(fmt::format("The paper's advice: {}.", choice.paper_advice));
  table.paragraphs.emplace_back("Use it from the command line, or from C++:");
  table.code.insert(table.code.end(), choice.cpp.begin(), choice.cpp.end());
  return table;
}

}  // namespace

Report run_choose(Session& session, const Question& question) {
  const int threads = std::min(question.threads, detail::available_cores());
  const Rows pruned = prune(session, question, threads);
  Sweep sweep{
      .subjects = {question.subject}, .ops = {question.op}, .threads = core_counts(threads)};
  for (const std::string& method : method_names()) {
    const auto is_it = [&](const Row& row) { return row.spec.method == method; };
    if (method != "auto" && std::none_of(pruned.begin(), pruned.end(), is_it)) {
      sweep.methods.push_back(method);
    }
  }
  Report report{session.measure(cases_of(sweep, session.store)), {}};
  Rows& rows = report.rows;
  // A field that leaves threads unused repeats a row with fewer.
  std::erase_if(rows,
                [](const Row& row) { return row.setup && row.setup->threads < row.spec.threads; });
  compare(rows);
  rows.insert(rows.end(), pruned.begin(), pruned.end());

  const Choice& choice = report.choice.emplace(decide(rows, question));
  for (Row& row : rows) row.winner = row.spec.name() == choice.winner.spec.name();
  report.tables = timing_tables(rows);
  if (threads < question.threads) {
    report.tables.push_back(
        {.paragraphs = {fmt::format("The budget of {} threads was cut to this machine's {} core{}.",
                                    question.threads, threads, threads == 1 ? "" : "s")}});
  }
  explain_marks(rows, report.tables);
  report.tables.push_back(verdict(choice));
  return report;
}

}  // namespace pmns::bench
