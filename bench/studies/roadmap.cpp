#include <fmt/ranges.h>

#include "bench/contestants/baselines.hpp"
#include "bench/projection.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

constexpr const char* kGmpMontgomery = "gmp-montgomery";

bool is_mul_at(const Row& row, int bits) {
  return row.spec.op == Op::mul && row.spec.subject.bits() == bits;
}

std::vector<Case> roadmap_cases(const std::vector<Subject>& subjects, Store& store) {
  const std::vector<int> cores = core_counts(detail::available_cores());
  const std::vector<Subject> largest = {subjects.back()};
  std::vector<std::string> rivals = {"none"};
  if (ifma_obstacle(largest[0].modulus).empty()) rivals = {"ifma"};
  std::vector<std::string> pmns = method_names(Family::pmns);
  pmns.insert(pmns.begin(), kAuto);
  const std::vector<Sweep> sweeps = {{.subjects = subjects, .methods = pmns, .threads = {1}},
                                     {.subjects = subjects, .methods = {"red64"}, .threads = {2}},
                                     {.subjects = largest, .methods = pmns, .threads = cores},
                                     {.subjects = subjects, .methods = {kField}, .threads = {1}},
                                     {.subjects = largest,
                                      .ops = {Op::pow},
                                      .methods = {kAuto},
                                      .baselines = {"none"},
                                      .threads = cores},
                                     {.subjects = largest,
                                      .ops = {Op::mul_batch},
                                      .methods = {kAuto, "red64", kField},
                                      .baselines = rivals,
                                      .threads = cores}};
  std::vector<Case> cases;
  for (const Sweep& sweep : sweeps) {
    for (const Case& spec : cases_of(sweep, store)) cases.push_back(spec);
  }
  // Keeps each contestant's counts of threads together.
  const auto place = [&](const Case& spec) {
    const auto first = std::find_if(cases.begin(), cases.end(),
                                    [&](const Case& other) { return other.method == spec.method; });
    return std::tuple(spec.op, spec.subject.bits(), first - cases.begin(), spec.threads);
  };
  std::vector<Case> sorted = cases;
  std::sort(sorted.begin(), sorted.end(),
            [&](const Case& a, const Case& b) { return place(a) < place(b); });
  return sorted;
}

void mark_choices(Rows& rows, int bits) {
  const Advice advice = paper_advice(bits);
  const auto fair = [&](const Row& row) { return is_mul_at(row, bits) && !row.oversubscribed; };
  const Row* winner = fastest(rows, [&](const Row& row) {
    return fair(row) && is_pmns(row.spec.method) && !repeats(rows, row) &&
           row.setup->threads == row.spec.threads;
  });
  const bool parallel = advice.parallel && detail::available_cores() > 1;
  const Row* advised = fastest(rows, [&](const Row& row) {
    return fair(row) && row.spec.method == advice.method && (row.spec.threads > 1) == parallel;
  });
  for (Row& row : rows) {
    row.winner |= &row == winner;
    row.paper_choice |= &row == advised;
  }
}

Table summary(const Rows& rows, const std::vector<int>& sizes) {
  Table table{
      .title = "The roadmap: speed-up of one multiplication over GMP's Montgomery",
      .headings = {"bits", "<paper's advice", "<fastest PMNS", "<Field(n)", "<fastest baseline"}};
  std::vector<int> lost;
  for (const int bits : sizes) {
    const auto best = [&](auto matches) {
      return fastest(rows, [&](const Row& row) { return is_mul_at(row, bits) && matches(row); });
    };
    const Row* advised = best([](const Row& row) { return row.paper_choice; });
    const Row* winner = best([](const Row& row) { return row.winner; });
    const Row* baseline = best([](const Row& row) { return !row.setup; });
    const Row* field = best([](const Row& row) { return row.spec.method == kField; });
    std::vector<std::string> cells = {std::to_string(bits)};
    for (const Row* row : {advised, winner, field, baseline}) {
      cells.push_back(
          row == nullptr
              ? "-"
              : fmt::format("{:>5} {}", ratio_cell(row->speedup) + (row->unsteady() ? "!" : ""),
                            row == field || row->spec.method == kAuto ? row->setup->arithmetic
                            : cells.size() == 1 && !row->setup        ? "no PMNS"
                                                                      : row->who()));
    }
    table.lines.push_back({cells});
    if (winner != nullptr && baseline != nullptr &&
        baseline->timing->least < winner->timing->least) {
      lost.push_back(bits);
    }
  }
  table.paragraphs.emplace_back(
      "Field(n), the contestant \"field\", is no PMNS: it takes any modulus, at once. It is timed "
      "without the residue systems that it has for the named primes.");
  if (!lost.empty()) {
    table.paragraphs.push_back(
        fmt::format("A baseline beats every PMNS method at {} bits.", fmt::join(lost, ", ")));
  }
  return table;
}

// One line for each contestant that ran at the first size, and one column for each size.
template <class Cell>
Table by_size(const Rows& rows, const std::vector<int>& sizes, const std::string& title,
              Cell cell) {
  Table table{.title = title, .headings = {"<contestant (x2: two threads)", "<kind"}};
  for (const int bits : sizes) table.headings.push_back(std::to_string(bits));
  for (const Row& first : rows) {
    if (!is_mul_at(first, sizes.front()) || first.spec.threads > 2) continue;
    Table::Line line{{first.who(), std::string(to_string(first.family()))},
                     first.oversubscribed ? "oversubscribed" : first.skipped,
                     true};
    for (const int bits : sizes) {
      const Row* row = fastest(rows, [&, who = first.who()](const Row& other) {
        return other.spec.method == first.spec.method && is_mul_at(other, bits) &&
               other.who() == who;
      });
      line.cells.push_back(row != nullptr ? cell(*row) : "-");
      line.repeats &= row != nullptr && repeats(rows, *row);
    }
    table.lines.push_back(line);
  }
  return table;
}

}  // namespace

Advice paper_advice(int bits) {
  if (bits <= 1024) return {"red64", false, "up to 1024 bits, red64 is competitive with GMP"};
  if (bits <= 2048) return {"toeplitz", false, "from 1024 to 2048 bits, use Toeplitz splitting"};
  if (bits <= 4096) {
    return {kGmpMontgomery, false, "from 2048 to 4096 bits, PMNS is not well suited"};
  }
  return {"red64", true, "above 4096 bits, use red64 on several cores (PPMNS)"};
}

Report run_roadmap(Session& session, const std::vector<Subject>& subjects, bool phases,
                   bool project) {
  const int largest = subjects.back().bits();
  const std::vector<Case> cases = roadmap_cases(subjects, session.store);
  Rows rows = session.measure(project ? with_evidence(cases, largest) : cases,
                              {.phases = phases || project});
  for (Row& row : rows) {
    if (!phases && row.spec.subject.bits() != largest) row.phases.reset();
  }
  if (project) add_projections(rows, largest);
  for (const Subject& subject : subjects) mark_choices(rows, subject.bits());
  return {.rows = rows, .study = Study::roadmap};
}

std::vector<Table> lay_out_roadmap(const Rows& rows) {
  std::set<int> distinct;
  for (const Row& row : rows) distinct.insert(row.spec.subject.bits());
  if (distinct.empty()) return {};
  const std::vector<int> sizes(distinct.begin(), distinct.end());
  const auto is_smaller = [&](const Row& row) { return row.spec.subject.bits() != sizes.back(); };
  std::vector<Table> tables = {
      summary(rows, sizes),
      by_size(rows, sizes, "Speed-up over GMP's Montgomery, by bits",
              [](const Row& row) { return marked_cell(row, row.speedup); }),
      by_size(rows, sizes, "Least time in ns, by bits",
              [](const Row& row) { return time_cell(row.timing->least); })};
  Rows scaling = rows;
  std::erase_if(scaling, [&](const Row& row) {
    return is_smaller(row) || (row.spec.op == Op::mul && is_baseline(row.spec.method) &&
                               row.spec.method != kGmpMontgomery);
  });
  for (const Table& table : timing_tables(scaling)) tables.push_back(table);
  return tables;
}

}  // namespace pmns::bench
