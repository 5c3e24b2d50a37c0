#include "bench/report/views.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tuple>

#include "bench/contestants/baselines.hpp"

namespace pmns::bench {
namespace {

std::string percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::string note_for(const Row& row) {
  if (!row.skipped.empty()) return row.skipped;
  std::vector<std::string> notes;
  if (row.projection) notes.emplace_back("projection");
  if (row.oversubscribed) notes.emplace_back("oversubscribed");
  if (row.fell_back >= 0.05) notes.push_back(percent(row.fell_back) + " fell back to one thread");
  if (row.kernel_gain) notes.push_back(fmt::format("kernel {:.2f}", *row.kernel_gain));
  if (row.of_mul) notes.push_back(fmt::format("{:.2f} of mul", *row.of_mul));
  if (row.gmp_muls)
    notes.push_back(fmt::format("{:.{}f} GMP muls", *row.gmp_muls, *row.gmp_muls < 100 ? 2 : 0));
  if (row.kept_bytes) notes.push_back(fmt::format("holds {:.1f} KiB", *row.kept_bytes / 1024));
  if (row.peak_bytes) {
    notes.push_back(fmt::format("peak {:.0f} KiB, {:.0f} bytes an item", *row.peak_bytes / 1024,
                                *row.peak_bytes / row.spec.items()));
  }
  if (row.spec.op == Op::setup && is_pmns(row.spec.method)) notes.emplace_back("after generation");
  return fmt::format("{}", fmt::join(notes, ", "));
}

std::string threads_cell(const Row& row) {
  const int given = row.spec.threads, used = row.setup ? row.setup->threads : given;
  return used == given ? std::to_string(given) : fmt::format("{} of {}", used, given);
}

Table timing_table(const std::vector<const Row*>& rows) {
  const Case& spec = rows.front()->spec;
  const double unit = is_long(spec.op) ? 1e3 : 1;
  const bool scaling =
      std::any_of(rows.begin(), rows.end(), [](const Row* row) { return row->efficiency; });
  Table table{
      .title = fmt::format("{}, {} bits ({}): {} {}, speed-up over {}{}", spec.task(),
                           spec.subject.bits(), spec.subject.name, is_long(spec.op) ? "us" : "ns",
                           is_counted(spec.op) ? "per item" : "each", reference_for(spec),
                           is_batch(spec.op) ? " on as many threads" : ""),
      .headings = {"<contestant", "<kind", "threads", "min", "median", "spread", "speed-up"}};
  if (scaling) table.headings.emplace_back("eff.");
  for (const Row* row : rows) {
    Table::Line line{
        {row->resolved_label(), std::string(to_string(row->family())), threads_cell(*row)},
        note_for(*row)};
    if (const auto& timing = row->timing) {
      line.cells.insert(line.cells.end(), {time_cell(timing->least / unit),
                                           row->measured() ? time_cell(timing->median / unit) : "-",
                                           timing->repetitions > 1 ? percent(timing->spread) : "-",
                                           marked_cell(*row, row->speedup)});
      if (scaling) line.cells.push_back(row->efficiency ? percent(*row->efficiency) : "");
    }
    table.lines.push_back(std::move(line));
  }
  return table;
}

}  // namespace

std::vector<Table> timing_tables(const Rows& rows) {
  std::vector<Table> tables;
  const auto key = [](const Row& row) {
    return std::pair(row.spec.task(), row.spec.subject.bits());
  };
  for (const auto& group : group_by(rows, key)) tables.push_back(timing_table(group));
  return tables;
}

std::vector<Table> breakdown_tables(const Rows& rows) {
  Table phases{
      .title = "Where the time goes on the calling thread, in ns",
      .headings = {"<op", "bits", "<contestant", "A*B mod E", "quotient", "reduction", "waiting"}};
  Table models{.title = "The projections: ns on k cores = serial + parallel/k + exchange*log2(k)",
               .headings = {"<op", "bits", "<contestant", "serial", "parallel", "exchange"}};
  for (const Row& row : rows) {
    const Case& spec = row.spec;
    std::vector<std::string> cells = {std::string(to_string(spec.op)),
                                      std::to_string(spec.subject.bits())};
    if (row.phases) {
      cells.push_back(row.who());
      for (const double time : *row.phases) cells.push_back(fmt::format("{:.0f}", time));
      phases.lines.push_back({cells});
    } else if (const auto& model = row.projection) {
      cells.push_back(spec.label());
      for (const double time : {model->serial, model->parallel, model->exchange}) {
        cells.push_back(fmt::format("{:.0f}", time));
      }
      if (models.lines.empty() || models.lines.back().cells != cells) {
        models.lines.push_back({cells});
      }
    }
  }
  std::vector<Table> tables = {phases, models};
  std::erase_if(tables, [](const Table& table) { return table.lines.empty(); });
  return tables;
}

std::string ratio_cell(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.{}f}", *ratio, *ratio < 0.1 ? 3 : 2) : "-";
}

std::string marked_cell(const Row& row, std::optional<double> ratio) {
  return fmt::format("{}{}", row.too_close.empty() ? "" : "~", ratio_cell(ratio));
}

std::string time_cell(double time) {
  return fmt::format("{:.{}f}", time, time < 10 ? 2 : time < 100 ? 1 : 0);
}

void explain_marks(const Rows& rows, std::vector<Table>& tables) {
  if (std::all_of(rows.begin(), rows.end(), [](const Row& row) { return row.too_close.empty(); })) {
    return;
  }
  tables.push_back({.paragraphs = {"~ Too close to another contestant to rank, given the noise."}});
}

}  // namespace pmns::bench
