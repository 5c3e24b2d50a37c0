#include "bench/report/views.hpp"

#include <fmt/ranges.h>

#include <set>

#include "bench/compare.hpp"
#include "bench/contestants/baselines.hpp"

namespace pmns::bench {
namespace {

std::string percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::string note_for(const Row& row) {
  if (!row.skipped.empty()) return row.skipped;
  std::vector<std::string> notes;
  if (row.oversubscribed) notes.emplace_back("oversubscribed");
  if (row.unsteady() && row.speedup)
    notes.push_back("unsteady: " + interval_cell(row.threaded_range(*row.speedup)));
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
  const int given = row.spec.threads, used = row.threads_used();
  return used == given ? std::to_string(given) : fmt::format("{} of {}", used, given);
}

double unit_of(Op op) { return is_long(op) ? 1e3 : 1; }

std::string title_for(const Case& spec) {
  return fmt::format("{}, {} bits ({}): {} {}, speed-up over {}{}", spec.task(),
                     spec.subject.bits(), spec.subject.name, is_long(spec.op) ? "us" : "ns",
                     is_counted(spec.op) ? "per item" : "each", reference_for(spec),
                     is_batch(spec.op) ? " on as many threads" : "");
}

Table timing_table(const std::vector<const Row*>& rows, const Rows& all) {
  const Case& spec = rows.front()->spec;
  const double unit = unit_of(spec.op);
  const bool scaling =
      std::any_of(rows.begin(), rows.end(), [](const Row* row) { return row->efficiency; });
  Table table{
      .title = title_for(spec),
      .headings = {"<contestant", "<kind", "threads", "min", "median", "spread", "speed-up"}};
  if (scaling) table.headings.emplace_back("eff.");
  for (const Row* row : rows) {
    Table::Line line{
        {row->resolved_label(), std::string(to_string(row->family())), threads_cell(*row)},
        note_for(*row),
        repeats(all, *row) || row->skipped.starts_with("no projection")};
    if (const auto& timing = row->timing) {
      line.cells.insert(line.cells.end(),
                        {time_cell(timing->least / unit), time_cell(timing->median / unit),
                         timing->repetitions > 1 ? percent(timing->spread) : "-",
                         marked_cell(*row, row->speedup)});
      if (scaling) line.cells.push_back(row->efficiency ? percent(*row->efficiency) : "");
    }
    table.lines.push_back(std::move(line));
  }
  return table;
}

Table projection_table(const std::vector<const Row*>& rows, const Rows& all) {
  const Case& spec = rows.front()->spec;
  const double unit = unit_of(spec.op);
  Table table{
      .title = "Projections, not measurements. " + title_for(spec),
      .headings = {"<contestant", "<kind", "cores", "time", "interval", "speed-up", "interval"}};
  for (const Row* row : rows) {
    const Interval& ns = row->projection->ns;
    table.lines.push_back({{row->resolved_label(), std::string(to_string(row->family())),
                            std::to_string(row->spec.threads), time_cell(row->timing->least / unit),
                            time_cell(ns.low / unit) + "-" + time_cell(ns.high / unit),
                            marked_cell(*row, row->speedup), interval_cell(row->speedup_range)},
                           "",
                           repeats(all, *row)});
  }
  return table;
}

// The guided tour's main table. A batch too is set against GMP on one core, so that its scaling
// shows.
Table core_table(const std::vector<const Row*>& rows, const Rows& all) {
  const Case& spec = rows.front()->spec;
  const Row* reference = find_row(all, reference_case(on_one_thread(spec)));
  std::set<std::pair<bool, int>> columns;
  for (const Row* row : rows) {
    if (row->timing && !row->oversubscribed)
      columns.emplace(row->projection.has_value(), row->spec.threads);
  }
  if (columns.size() < 2 || reference == nullptr || !reference->timing) return {};
  Table table{.title = fmt::format("{}, {} bits, by cores: speed-up over {} on one core",
                                   spec.task(), spec.subject.bits(), reference->spec.method),
              .headings = {"<contestant"},
              .paragraphs = {"In brackets is the speed-up of the median time, and ! marks an "
                             "unsteady figure. = stayed on one core."}};
  for (const auto& [projected, cores] : columns)
    table.headings.push_back(fmt::format("{}{}", cores, projected ? "*" : ""));
  if (columns.rbegin()->first)
    table.paragraphs[0] += " Cores with * are projections, not measurements.";
  for (const auto& group : group_by(rows, [](const Row* row) { return row->spec.label(); })) {
    const Row& first = **group.front();
    if (is_baseline(first.spec.method) && group.size() == 1) continue;
    Table::Line line{{first.resolved_label()}, "", repeats(all, first)};
    for (const auto& [projected, cores] : columns) {
      Case wanted = cores == 1 ? on_one_thread(first.spec) : first.spec;
      wanted.threads = cores;
      const Row* row = find_row(all, wanted, projected);
      std::string& cell = line.cells.emplace_back("-");
      if (row == nullptr || !row->timing || row->oversubscribed) continue;
      const double speedup = reference->timing->least / row->timing->least;
      cell = cores > 1 && row->threads_used() == 1 ? "=" : ratio_cell(speedup);
      if (const auto range = row->threaded_range(speedup))
        cell += fmt::format(" ({}){}", ratio_cell(range->low), row->unsteady() ? "!" : "");
    }
    if (first.timing) table.lines.push_back(line);
  }
  return table;
}

Table phase_table(const Rows& rows) {
  Table table{
      .title = "Where the time goes on the calling thread, in ns",
      .headings = {"<op", "bits", "<contestant", "A*B mod E", "quotient", "reduction", "waiting"}};
  for (const Row& row : rows) {
    if (!row.phases) continue;
    std::vector<std::string> cells = {std::string(to_string(row.spec.op)),
                                      std::to_string(row.spec.subject.bits()), row.who()};
    for (const double time : *row.phases) cells.push_back(fmt::format("{:.0f}", time));
    table.lines.push_back({cells});
  }
  return table;
}

// The terms of each projected multiplication, and the model's check on the cores that it extends.
std::vector<Table> model_tables(const Rows& rows) {
  Table terms{
      .title = "The terms of each projected multiplication, in ns",
      .headings = {"<op", "bits", "<contestant", "cores", "one thread's share", "exchange"}};
  Table checks{.title = "The same model on cores that were measured, in ns",
               .headings = {"<op", "bits", "<contestant", "cores", "model", "measured", "error"}};
  std::set<std::vector<std::string>> seen;
  const auto add = [&](Table& table, const Case& spec, int cores, std::vector<std::string> cells) {
    cells.insert(cells.begin(),
                 {std::string(to_string(spec.op)), std::to_string(spec.subject.bits()),
                  spec.label(), std::to_string(cores)});
    if (seen.insert(cells).second) table.lines.push_back({cells});
  };
  for (const Row& row : rows) {
    if (!row.projection || is_batch(row.spec.op)) continue;
    const Projection& model = *row.projection;
    const double share = model.share(row.spec.threads);
    add(terms, row.spec, row.spec.threads,
        {time_cell(share), time_cell(row.timing->least - share)});
    if (!model.base_model_ns) continue;
    add(checks, row.spec, model.base_threads,
        {time_cell(*model.base_model_ns), time_cell(model.base_ns),
         fmt::format("{:+.0f}%", 100 * (*model.base_model_ns / model.base_ns - 1))});
  }
  return {terms, checks};
}

}  // namespace

std::vector<Table> timing_tables(const Rows& rows) {
  std::vector<Table> tables;
  const auto key = [](const Row& row) {
    return std::pair(row.spec.subject.bits(), row.spec.task());
  };
  for (const auto& group : group_by(rows, key)) {
    std::vector<const Row*> timed, projected;
    for (const Row* row : group) (row->projection ? projected : timed).push_back(row);
    if (!timed.empty()) tables.push_back(timing_table(timed, rows));
    if (!projected.empty()) tables.push_back(projection_table(projected, rows));
    if (Table cores = core_table(group, rows); !cores.lines.empty()) tables.push_back(cores);
  }
  return tables;
}

std::vector<Table> breakdown_tables(const Rows& rows) {
  std::vector<Table> tables = model_tables(rows);
  tables.insert(tables.begin(), phase_table(rows));
  std::erase_if(tables, [](const Table& table) { return table.lines.empty(); });
  return tables;
}

std::string interval_cell(const std::optional<Interval>& ratios) {
  return ratios ? ratio_cell(ratios->low) + "-" + ratio_cell(ratios->high) : "-";
}

std::string ratio_cell(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.{}f}", *ratio, *ratio < 0.1 ? 3 : 2) : "-";
}

std::string marked_cell(const Row& row, std::optional<double> ratio) {
  return fmt::format("{}{}{}", row.too_close.empty() ? "" : "~", ratio_cell(ratio),
                     row.unsteady() ? "!" : "");
}

std::string time_cell(double time) {
  return fmt::format("{:.{}f}", time, time < 10 ? 2 : time < 100 ? 1 : 0);
}

void explain_marks(const Rows& rows, std::vector<Table>& tables) {
  Table notes;
  const auto note_if = [&](auto matches, const char* text) {
    if (std::any_of(rows.begin(), rows.end(), matches)) notes.paragraphs.emplace_back(text);
  };
  note_if([](const Row& row) { return row.measured() && !row.too_close.empty(); },
          "~ Too close to another contestant to rank, given the noise.");
  note_if([](const Row& row) { return row.unsteady(); },
          "! Unsteady: the median time of these threads is over a fifth above the least, or the "
          "spread is as wide, or "
          "work fell back to one thread. Another run may give a figure far from this one.");
  note_if([](const Row& row) { return row.projection && !row.too_close.empty(); },
          "~ on a projection: its interval overlaps another row, so the two are not ranked.");
  note_if([](const Row& row) { return row.projection.has_value(); },
          "A projection is one thread's share of the work, timed alone, plus the exchange between "
          "threads, timed on fewer cores and taken to grow with their logarithm. Its interval runs "
          "from no growth to growth with each further core.");
  if (!notes.paragraphs.empty()) tables.push_back(notes);
}

}  // namespace pmns::bench
