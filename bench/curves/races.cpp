#include "bench/curves/races.hpp"

#include "bench/report/views.hpp"
#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

struct Heading {
  std::string_view op;
  std::string_view title;
  std::string_view unit;
  double nanoseconds;
};

constexpr Heading kHeadings[] = {
    {"table3", "Table 3 of the elliptic-curve paper: a product, against OpenSSL", "ns", 1},
    {"table5", "Table 5 of the elliptic-curve paper: a product, against GMP", "ns", 1},
    {"mul", "A multiple of any point, from affine to affine", "us", 1e3},
    {"sign", "ECDSA: signing", "us", 1e3},
    {"verify", "ECDSA: verifying", "us", 1e3},
    {"forms", "Each form: ECDSA on brainpoolP256r1 and on ed25519 as a quartic, and Ed25519", "us",
     1e3},
    {"prepare", "Checking and converting the points of an MSM", "ms", 1e6},
    {"msm", "An MSM of prepared points", "ms", 1e6}};

}  // namespace

Races curve_races(const std::vector<std::string>& names, int points) {
  constexpr std::array<std::string_view, 5> kNames = {"tables", "mul", "ecdsa", "forms", "msm"};
  std::array<bool, kNames.size()> wanted{};
  wanted.fill(names.empty());
  for (const std::string& name : names) {
    wanted[detail::find_name("curve operation", name, kNames)] = true;
  }
  std::vector<int> threads = {1};
  if (detail::available_cores() > 1) threads.push_back(2);
  if (detail::available_cores() > 2) threads.push_back(std::min(detail::available_cores(), 8));
  Races races;
  const auto append = [&](const Races& more) {
    races.insert(races.end(), more.begin(), more.end());
  };
  if (wanted[0]) append(table_races());
  if (wanted[1]) append(scalar_races());
  if (wanted[2]) append(ecdsa_races());
  if (wanted[3]) append(form_races());
  if (wanted[4]) append(msm_races(points, threads));
  return races;
}

std::string run_races(const Races& races, Timer& timer, std::vector<Finish>& finishes) {
  std::vector<Trial> trials;
  for (const Race& race : races) {
    for (const Runner& runner : race.runners) {
      trials.push_back({.name = fmt::format("{}/{}/{}", race.op, race.subject, runner.name),
                        .run = runner.run,
                        .prepare = [] { return nullptr; }});
    }
  }
  const auto timings = timer.run(trials);
  std::size_t i = 0;
  std::string wrong;
  for (const Race& race : races) {
    const Timing* reference = race.has_reference && timings[i] ? &*timings[i] : nullptr;
    for (const Runner& runner : race.runners) {
      const std::optional<Timing>& timing = timings[i++];
      if (!timing) continue;
      Finish finish{race.op, race.subject, runner.name, runner.field, *timing};
      if (reference != nullptr) finish.speedup = reference->least / timing->least;
      if (reference != nullptr && runner.paper_cycles != 0) {
        finish.paper_ratio =
            static_cast<double>(race.runners[0].paper_cycles) / runner.paper_cycles;
      }
      if (!runner.is_right()) {
        wrong = trials[i - 1].name;
        finish.field = "WRONG RESULT";
      }
      finishes.push_back(finish);
    }
  }
  return wrong;
}

bool is_race(std::string_view op) {
  return std::any_of(std::begin(kHeadings), std::end(kHeadings),
                     [&](const Heading& heading) { return heading.op == op; });
}

std::vector<Table> lay_out_races(const std::vector<Finish>& finishes) {
  std::vector<Table> tables = {
      {.paragraphs = {"Times are the least of each row's samples. Speed-ups are over "
                      "the first row of each subject, so below 1 is slower."}}};
  for (const Heading& heading : kHeadings) {
    const bool paper = heading.op.starts_with("table");
    Table table{.title = std::string(heading.title),
                .headings = {"<subject", "<contestant", std::string(heading.unit), "speed-up",
                             paper ? "paper" : "<field"}};
    if (paper) table.headings.emplace_back("<field");
    for (const Finish& finish : finishes) {
      if (finish.op != heading.op) continue;
      Table::Line line{{finish.subject, finish.contestant,
                        time_cell(finish.timing.least / heading.nanoseconds),
                        ratio_cell(finish.speedup)}};
      if (paper) line.cells.push_back(ratio_cell(finish.paper_ratio));
      if (!finish.field.empty()) line.cells.push_back(finish.field);
      table.lines.push_back(line);
    }
    if (!table.lines.empty()) tables.push_back(table);
  }
  return tables;
}

}  // namespace pmns::bench
