// The figures are those of Meloni, Palma and Veron, "PMNS for Cryptography: A Guided Tour": cycles
// on an Intel i9-11900KF with GCC 12.1, and degrees in Table 2.

#include "bench/compare.hpp"
#include "bench/projection.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

// One line of a table. A figure of 0 is a size at which the paper has none.
struct Line {
  Case spec;
  std::vector<int> figures;
};

// The first line is the reference for the ratios.
struct PaperTable {
  int number;
  std::string title;
  std::vector<int> sizes;
  std::vector<Line> lines;
};

Case on(const std::string& method, int threads = 1) {
  return {.method = method, .threads = threads};
}

std::vector<PaperTable> paper_tables() {
  const Case classical = on("gmp-montgomery"), low_level = on("gmp-division"), cios = on("cios");
  const auto unsplit = [](Case spec) { return spec.splits = "", spec; };
  const auto least = [](Case spec) { return spec.recipe.least_n = true, spec; };
  const Case six_way{.method = "red64", .threads = 6, .recipe = {.external = "X^189-2"}};
  const std::vector<int> all_sizes = {256, 512, 1024, 2048, 4096, 8192};
  return {{1,
           "reduction by a lattice basis against reduction by M",
           {256, 512, 1024},
           {{unsplit(on("toeplitz")), {121, 432, 1709}}, {unsplit(on("red64")), {122, 443, 1728}}}},
          {2,
           "the least n",
           all_sizes,
           {{least(on("red64")), {5, 9, 19, 40, 83, 187}},
            {least(on("red128")), {3, 5, 9, 18, 36, 72}}}},
          {3,
           "Red-128 against Red-64",
           all_sizes,
           {{on("red64"), {122, 443, 1709, 7690, 33471, 169070}},
            {on("red128"), {245, 720, 2367, 10920, 39446, 156310}}}},
          {4,
           "one core against GMP",
           {1024, 2048, 4096, 8192},
           {{classical, {1534, 4653, 14522, 44587}},
            {low_level, {1715, 5501, 16897, 53042}},
            {cios, {1187, 4661, 16793, 61478}},
            {on("red64"), {1709, 7690, 33471, 169070}},
            {on("red128"), {0, 0, 0, 156310}}}},
          {5,
           "PPMNS against GMP",
           {8192},
           {{classical, {44567}},
            {low_level, {53042}},
            {cios, {61478}},
            {on("red64", 5), {51979}},
            {on("red64", 6), {46224}},
            {on("red64", 8), {40778}}}},
          {6,
           "PPMNS with a 3-way split on six cores",
           {8192},
           {{classical, {44567}}, {low_level, {53042}}, {cios, {61478}}, {six_way, {42510}}}},
          {7,
           "the middle sizes against GMP",
           {2048, 4096},
           {{classical, {4653, 14524}},
            {low_level, {5501, 16897}},
            {cios, {4607, 16793}},
            {on("red64"), {7491, 36195}},
            {on("red64", 2), {10165, 0}},
            {on("red64", 6), {0, 17756}},
            {on("red128"), {10920, 39446}},
            {on("red128", 2), {15314, 0}},
            {on("red128", 4), {0, 25797}}}},
          {8,
           "Toeplitz against dense matrices on eight cores",
           {2048, 4096, 8192},
           {{on("red64", 8), {14529, 22782, 40778}},
            {unsplit(on("toeplitz", 8)), {14421, 18193, 37026}}}},
          {9,
           "Toeplitz splitting against GMP",
           {1024, 1664, 2048},
           {{classical, {1539, 3466, 4653}},
            {low_level, {1715, 4039, 5501}},
            {cios, {1187, 3153, 4607}},
            {on("toeplitz"), {1449, 3454, 5489}}}}};
}

// A row for each figure, size by size, with the reason where it needs more cores than there are.
Rows entries_of(const PaperTable& table, Store& store) {
  const int cores = detail::available_cores();
  Rows rows;
  for (std::size_t i = 0; i < table.sizes.size(); ++i) {
    const Subject subject = store.subject_of_size(table.sizes[i]);
    for (const Line& line : table.lines) {
      if (line.figures[i] == 0) continue;
      Row row{.spec = line.spec, .paper = PaperEntry{table.number, line.figures[i]}};
      row.spec.subject = subject;
      if (table.number != kTableOfDegrees) {
        row.paper->ratio = static_cast<double>(table.lines[0].figures[i]) / line.figures[i];
      }
      if (line.spec.threads > cores) {
        row.skipped = fmt::format("needs {} cores, has {}", line.spec.threads, cores);
      }
      rows.push_back(row);
    }
  }
  return rows;
}

// A projection that fails leaves both reasons.
void fill_in_times(Rows& entries, const Rows& measured, bool projecting) {
  for (Row& entry : entries) {
    const auto paper = entry.paper;
    if (const Row* row = find_row(measured, entry.spec)) {
      entry = *row;
    } else if (projecting && !entry.skipped.empty()) {
      const std::string needs = entry.skipped;
      entry = project(measured, entry.spec);
      if (!entry.timing) entry.skipped = needs + "; " + entry.skipped;
      const Row* gmp = find_row(measured, reference_case(entry.spec));
      if (entry.timing && gmp != nullptr && gmp->timing) {
        entry.speedup = gmp->timing->least / entry.timing->least;
        entry.speedup_range = gain_range(entry, *gmp);
      }
    }
    entry.paper = paper;
    entry.too_close.clear();
  }
}

void fill_in_ratios(Rows& entries) {
  const auto size = [](const Row& row) { return row.spec.subject.bits(); };
  for (const std::vector<Row*>& rivals : group_by(entries, size)) {
    const Row& first = *rivals.front();
    for (Row* row : rivals) {
      if (!row->paper->ratio || !row->timing) continue;
      if (first.timing) row->paper->ours = first.timing->least / row->timing->least;
      if (first.timing && (row->projection || first.projection)) {
        row->paper->our_range = gain_range(*row, first);
      }
      for (const Row* other : rivals) {
        const bool compared = row->projection || other == &first;
        if (compared && other != row && other->timing && too_close(*row, *other)) {
          row->too_close.push_back(other->who());
        }
      }
    }
  }
}

Table view(const std::vector<const Row*>& entries) {
  const int number = entries.front()->paper->table;
  Table shown{.title = paper_table_title(number),
              .headings = {"bits", "<contestant", "paper n", "our n"}};
  const bool degrees = number == kTableOfDegrees;
  if (!degrees) {
    shown.headings = {"bits", "<contestant", "paper cycles", "paper ratio", "our ns", "our ratio"};
  }
  for (const Row* row : entries) {
    const PaperEntry& paper = *row->paper;
    Table::Line line{
        {std::to_string(row->spec.subject.bits()), row->who(), std::to_string(paper.figure)},
        row->skipped};
    if (!degrees) line.cells.push_back(ratio_cell(paper.ratio));
    if (degrees && row->setup) line.cells.push_back(std::to_string(row->setup->n));
    if (!degrees && row->timing) {
      line.cells.push_back(time_cell(row->timing->least));
      line.cells.push_back(marked_cell(*row, paper.ours));
    }
    if (row->projection) {
      const Interval& ns = row->projection->ns;
      line.note = fmt::format("projection: {}-{} ns", time_cell(ns.low), time_cell(ns.high));
      if (paper.our_range && paper.our_range->low < paper.our_range->high) {
        line.note += ", ratio " + interval_cell(paper.our_range);
      }
    } else if (paper.our_range) {
      line.note = "over a projection: ratio " + interval_cell(paper.our_range);
    }
    shown.lines.push_back(line);
  }
  return shown;
}

}  // namespace

Report run_paper_tables(Session& session, const std::vector<int>& numbers, bool project) {
  const int cores = detail::available_cores();
  std::vector<Rows> tables;
  std::vector<Case> cases;
  for (const PaperTable& table : paper_tables()) {
    if (!numbers.empty() && std::count(numbers.begin(), numbers.end(), table.number) == 0) continue;
    for (const Row& row : tables.emplace_back(entries_of(table, session.store))) {
      std::vector<Case> needed = {row.spec};
      if (!row.skipped.empty()) {
        if (!project || cores == 1) continue;
        needed = evidence_for(row.spec, cores);
      }
      cases.push_back(reference_case(row.spec));
      cases.insert(cases.end(), needed.begin(), needed.end());
    }
  }
  const Rows measured = session.measure(cases);

  Report report{.study = Study::paper_tables};
  for (Rows& entries : tables) {
    fill_in_times(entries, measured, project);
    fill_in_ratios(entries);
    report.rows.insert(report.rows.end(), entries.begin(), entries.end());
  }
  std::erase_if(report.rows, [](const Row& row) { return !row.timing && row.skipped.empty(); });
  return report;
}

std::string paper_table_title(int number) {
  return fmt::format("Table {}: {}", number,
                     paper_tables().at(static_cast<std::size_t>(number - 1)).title);
}

std::vector<Table> lay_out_paper_tables(const Rows& rows) {
  std::vector<Table> tables = {
      {.paragraphs = {fmt::format("{} Ratios are speed-ups over the first row of each size. {}",
                                  kPaperCredit, kPaperKey)}}};
  for (const auto& entries : group_by(rows, [](const Row& row) { return row.paper->table; })) {
    tables.push_back(view(entries));
  }
  return tables;
}

}  // namespace pmns::bench
