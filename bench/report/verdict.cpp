// The answer of `pmns choose`, in words.

#include <cmath>

#include "bench/compare.hpp"
#include "bench/report/views.hpp"

namespace pmns::bench {
namespace {

std::string introduce(const Row& row) {
  const Family family = row.family();
  return fmt::format("{} on {} thread{}, {}", row.spec.method, row.spec.threads,
                     row.spec.threads == 1 ? "" : "s",
                     family == Family::pmns      ? "a PMNS"
                     : family == Family::integer ? "an integer method (no PMNS)"
                                                 : "a baseline (not this library)");
}

std::string lead(const Row& row, const Row& other) {
  return fmt::format("{:.2f} times as fast as {}{}", other.timing->least / row.timing->least,
                     other.who(), too_close(row, other) ? ", which is within the noise" : "");
}

std::string margin(const Choice& choice) {
  const Row& winner = choice.winner;
  std::string text = fmt::format("Margin of {}: {} times the speed of {}", winner.spec.method,
                                 ratio_cell(winner.speedup), reference_case(winner.spec).method);
  if (choice.runner_up) text += ", and " + lead(winner, *choice.runner_up);
  return text + ".";
}

// A count that rests on one timing of the generator deserves two digits.
std::string about(double count) {
  const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(count)) - 1));
  const std::string digits = fmt::format("{:.0f}", std::ceil(count / unit) * unit);
  std::string text;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i > 0 && (digits.size() - i) % 3 == 0) text += ',';
    text += digits[i];
  }
  return text;
}

std::string payback(const Choice& choice, const Rows& rows) {
  if (!choice.generation) {
    const auto row = std::find_if(rows.begin(), rows.end(),
                                  [](const Row& other) { return is_pmns(other.spec.method); });
    return fmt::format("Generating a PMNS never pays, as there is none{}.",
                       row == rows.end() ? "" : ": " + row->skipped);
  }
  const Generation& pmns = *choice.generation;
  if (is_pmns(choice.field_picks)) {
    return fmt::format("This prime needs no generation: Field(n) and powm have a {} system for it.",
                       choice.field_picks);
  }
  const std::string cost =
      fmt::format("The fastest PMNS, {}, takes {} s to generate and is {}.", pmns.row.who(),
                  time_cell(std::max(pmns.seconds, 0.01)), lead(pmns.row, *choice.integer));
  if (!pmns.break_even) return "Generating a PMNS never pays. " + cost;
  return fmt::format("Generating a PMNS pays after about {} operations{}. {}",
                     about(*pmns.break_even),
                     choice.faster_baseline ? ", but never against the baseline" : "", cost);
}

// Nothing if `chooser` picks the best of its family.
void add_disagreement(Table& table, const Rows& rows, std::string_view chooser,
                      const std::string& picks, const Row& best) {
  if (picks == best.spec.method) return;
  const Row* picked = fastest(rows, [&](const Row& row) { return row.spec.method == picks; });
  table.paragraphs.push_back(
      fmt::format("{} would pick {}, not {}.{}", chooser, picks, best.spec.method,
                  picked != nullptr ? " The latter is " + lead(best, *picked) + "." : ""));
}

}  // namespace

Table verdict(const Choice& choice, const Rows& rows) {
  const Row& winner = choice.winner;
  const auto& generation = choice.generation;
  Table table{.title = "Winner: " + introduce(choice.faster_baseline.value_or(winner))};
  if (const auto& baseline = choice.faster_baseline) {
    table.paragraphs.push_back(fmt::format("It is {}. The library's best is {}.",
                                           lead(*baseline, winner), introduce(winner)));
  }
  table.paragraphs.push_back(margin(choice));
  if (choice.integer) table.paragraphs.push_back(payback(choice, rows));
  if (generation) add_disagreement(table, rows, "auto", generation->auto_picks, generation->row);
  if (choice.integer && !is_pmns(choice.field_picks))
    add_disagreement(table, rows, "Field(n)", choice.field_picks, *choice.integer);
  table.paragraphs.push_back(fmt::format("The paper's advice: {}.", choice.paper_advice));

  const bool saves = generation && is_pmns(winner.spec.method);
  table.paragraphs.push_back(fmt::format("{} {} from the command line, or from C++:",
                                         saves ? "Save and use" : "Use", winner.spec.method));
  if (saves) table.code.push_back(generation->command);
  table.code.push_back(choice.command);
  table.code.insert(table.code.end(), choice.cpp.begin(), choice.cpp.end());
  return table;
}

}  // namespace pmns::bench
