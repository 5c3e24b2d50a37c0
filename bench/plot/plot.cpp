// Which rows become which charts.
#include <fmt/ranges.h>

#include <cmath>
#include <tuple>
#include <utility>

#include "bench/contestants/baselines.hpp"
#include "bench/plot/canvas.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"

namespace pmns::bench {
namespace {

using Selection = std::vector<const Row*>;

// Gives each name one style for a whole picture. A method has the same in every picture: Okabe and
// Ito's colours for a PMNS, Tol's for the integer methods, and greys for the baselines.
class Palette {
 public:
  explicit Palette(const Rows& rows) {
    for (const Row& row : rows) {
      if (row.spec.label() == row.spec.method)
        styles_.emplace(row.spec.method, of_method(row.spec.method));
    }
    for (const auto& [name, style] : styles_) shapes_.insert(style.shape);
  }

  static Style of_method(const std::string& method) {
    static const std::map<std::string, Style> kStyles = {
        {"residue", {"#0072B2", 0}},       {"spectral", {"#44AA99", 9}},
        {"toeplitz", {"#D55E00", 1}},      {"red64", {"#009E73", 2}},
        {"toeplitz128", {"#E69F00", 3}},   {"red128", {"#CC79A7", 4}},
        {"auto", {"#117733", 5}},          {"twin", {"#332288", 6}},
        {"mont52", {"#AA4499", 7}},        {"mont29", {"#AA4499", 19}},
        {"limbs", {"#882255", 14}},        {"field", {"#3FA0DC", 8}},
        {"function", {"#3FA0DC", 9}},      {"ifma", {"#222222", 10}},
        {"openssl", {"#555555", 11}},      {"gmp-division", {"#777777", 18}},
        {"mpz_powm_sec", {"#777777", 18}}, {"gmp-limbs", {"#555555", 13}},
        {"flint", {"#888888", 15}},        {"cios", {"#999999", 16}},
        {"cios-nocarry", {"#999999", 17}}};
    const auto found = kStyles.find(method);
    Style style = found != kStyles.end() ? found->second : Style{"#000000", 12};
    if (is_baseline(method)) style.width = 1;
    return style;
  }

  /// A method with other settings takes a spare colour, and a spare shape while there is one.
  Style of(const std::string& name) {
    if (const auto found = styles_.find(name); found != styles_.end()) return found->second;
    constexpr std::array kSpare = {"#8C510A", "#6A3D9A", "#B2182B", "#01665E",
                                   "#808000", "#E7298A", "#08306B"};
    std::size_t shape = 0;
    while (shapes_.contains(shape)) ++shape;
    shapes_.insert(shape);
    return styles_[name] = {kSpare[variants_++ % kSpare.size()], shape % kShapes};
  }

  [[nodiscard]] bool knows(const std::string& name) const { return styles_.contains(name); }

 private:
  std::map<std::string, Style> styles_;
  std::set<std::size_t> shapes_;
  std::size_t variants_ = 0;
};

// A logarithmic axis has no place for zero.
bool can_be_drawn(std::optional<double> x) { return x && *x > 1e-12; }

Value value_of(const Row& row, double estimate, std::optional<Interval> range) {
  if (!range && !row.oversubscribed) range = row.threaded_range(estimate);
  if (range && !can_be_drawn(range->low)) range.reset();
  return {estimate,
          row.projection       ? Standing::projected
          : row.oversubscribed ? Standing::oversubscribed
                               : Standing::measured,
          range};
}

bool picks_method(const Row& row) {
  return row.setup && (row.spec.method == kAuto || row.spec.method == kField);
}

// The case of the method that kAuto or kField ran.
Case picked_case(const Row& row) {
  Case spec = row.spec;
  spec.method = row.setup->method;
  return spec;
}

// Where a chart has every row that kAuto or kField repeats, a note takes the place of its line. If
// kAuto has a system of another size for this CPU, its line takes the place of those rows.
void fold_pickers(Selection& rows, LineChart& chart) {
  std::map<std::string, int> cases;
  for (const Row* row : rows) cases.emplace(row->spec.name(), row->setup ? row->setup->n : 0);
  for (const std::string picker : {kAuto, kField}) {
    std::map<int, std::set<std::string>> picks;
    std::set<std::string> picked;
    bool repeats = true, resized = false;
    for (const Row* row : rows) {
      if (row->spec.method != picker || !row->setup) continue;
      const auto found = cases.find(*picked.insert(picked_case(*row).name()).first);
      repeats &= found != cases.end();
      resized |= found != cases.end() && found->second != row->setup->n;
      picks[row->spec.subject.bits()].insert(row->setup->method);
    }
    if (!repeats || picks.empty()) continue;
    std::erase_if(rows, [&](const Row* row) {
      return resized ? picked.contains(row->spec.name()) : row->spec.method == picker;
    });
    std::vector<std::string> spans;
    for (auto first = picks.begin(), next = first; first != picks.end(); first = next) {
      while (next != picks.end() && next->second == first->second) ++next;
      const int last = std::prev(next)->first;
      spans.push_back(
          fmt::format("{} {} {} bits", fmt::join(first->second, " or "),
                      last == first->first ? "at" : fmt::format("from {} to", first->first), last));
    }
    chart.notes.push_back(fmt::format("{} picks {}.", picker, fmt::join(spans, ", ")));
  }
}

// A series with no samples yet. Its name gives its kind, and what did the work if that differs.
Series series_for(const Selection& rows, const std::string& suffix, Palette& palette) {
  const Case& spec = rows.front()->spec;
  std::string kind(to_string(family_of(spec.method)));
  std::vector<std::string> used;
  for (const Row* row : rows) {
    if (row->family() != family_of(spec.method)) kind = "not always PMNS";
    if (!row->setup || row->setup->arithmetic == spec.method) continue;
    if (std::count(used.begin(), used.end(), row->setup->arithmetic) == 0)
      used.push_back(row->setup->arithmetic);
  }
  // kAuto looks like the one method that it stands for here, if another chart shows that.
  std::string look = spec.label() + suffix;
  if (spec.method == kAuto && picks_method(*rows.front()) && used.size() == 1) {
    const std::string picked = picked_case(*rows.front()).label() + suffix;
    if (palette.knows(picked)) look = picked;
  }
  return {fmt::format("{}{} ({}{}{})", spec.label(), suffix, kind, used.empty() ? "" : ": ",
                      fmt::join(used, ", ")),
          palette.of(look),
          {},
          false,
          spec.method == reference_for(spec)
              ? ""
              : fmt::format("{}{}", to_string(family_of(spec.method)), suffix)};
}

// More lines than this tangle, so a chart that has more keeps the fastest of each kind. Of the PMNS
// methods, it keeps two that use several threads and two that do not.
void thin(LineChart& chart) {
  constexpr std::size_t kMostSeries = 7;
  if (chart.series.size() <= kMostSeries) return;
  const auto merit = [](const Series& series) {
    double logarithms = 0;
    for (const Series::Sample& sample : series.samples) logarithms += std::log(sample.y.estimate);
    return logarithms / static_cast<double>(series.samples.size());
  };
  std::ranges::stable_sort(chart.series, std::greater(), merit);
  std::map<std::pair<std::string, bool>, int> kept;
  std::vector<std::string> dropped;
  std::erase_if(chart.series, [&](const Series& series) {
    const bool pmns = series.group == to_string(Family::pmns);
    if (series.group.empty() || ++kept[{series.group, pmns && series.level}] <= (pmns ? 2 : 1))
      return false;
    dropped.push_back(series.name.substr(0, series.name.rfind(" (")));
    return true;
  });
  if (!dropped.empty())
    chart.notes.push_back(
        fmt::format("Slower on the whole than others of their kind, and left out: {}.",
                    fmt::join(dropped, "; ")));
}

void finish_chart(LineChart& chart, std::set<int> xs) {
  thin(chart);
  for (Series& series : chart.series) {
    std::stable_sort(series.samples.begin(), series.samples.end(),
                     [](const Series::Sample& a, const Series::Sample& b) { return a.x < b.x; });
    for (const Series::Sample& sample : series.samples) xs.insert(sample.x);
  }
  chart.xs.assign(xs.begin(), xs.end());
}

// Drops what has no speed-up to draw. The reference becomes the line at 1.
LineChart speedup_chart(Selection& rows, const std::string& title, const std::string& x_label,
                        int x) {
  const Case spec = rows.front()->spec;
  const std::string reference = reference_for(spec);
  LineChart chart{title, x_label, "speed-up over GMP"};
  std::erase_if(rows, [&](const Row* row) {
    return !can_be_drawn(row->speedup) || row->spec.method == reference;
  });
  if (!rows.empty()) {
    chart.series.push_back({reference + " (baseline) = 1", {"black", 0, 1.6}, {{x, {}}}, true});
  }
  if (is_batch(spec.op)) chart.notes.emplace_back("GMP has as many threads as each contestant.");
  fold_pickers(rows, chart);
  return chart;
}

// A contestant whose threads were measured at one size only has no place among lines over several.
LineChart size_chart(Selection rows, bool several_sizes, Palette& palette) {
  const Case& first = rows.front()->spec;
  LineChart chart = speedup_chart(rows, first.task() + " against the size of the modulus",
                                  "bits of the modulus", first.subject.bits());
  std::erase_if(rows, [](const Row* row) {
    return row->projection || row->threads_used() < row->spec.threads;
  });
  for (const auto& group : group_by(rows, [](const Row* row) { return row->who(); })) {
    Selection mine;
    for (const Row* const* row : group) mine.push_back(*row);
    const int threads = mine.front()->spec.threads;
    if (several_sizes && threads > 1 && mine.size() == 1) continue;
    Series series =
        series_for(mine, threads > 1 ? fmt::format(", {} threads", threads) : "", palette);
    for (const Row* row : mine) {
      series.samples.push_back({row->spec.subject.bits(), value_of(*row, *row->speedup, {})});
    }
    chart.series.push_back(series);
  }
  finish_chart(chart, {});
  return chart;
}

// The rows of each contestant. Every scheduler's line starts from the same row on one thread.
std::vector<Selection> by_contestant(const Selection& rows) {
  std::map<std::string, const Row*> alone;
  for (const Row* row : rows) {
    if (row->spec.threads == 1) alone.emplace(row->spec.label(), row);
  }
  std::vector<Selection> contestants;
  std::set<const Row*> borrowed;
  for (const auto& group : group_by(rows, [](const Row* row) { return row->spec.label(); })) {
    Selection& mine = contestants.emplace_back();
    for (const Row* const* row : group) mine.push_back(*row);
    const auto start = alone.find(on_one_thread(mine.front()->spec).label());
    if (start == alone.end() || start->first == mine.front()->spec.label()) continue;
    mine.push_back(start->second);
    borrowed.insert(start->second);
  }
  std::erase_if(contestants, [&](const Selection& mine) {
    return mine.size() == 1 && borrowed.contains(mine[0]);
  });
  return contestants;
}

// What stays on one core, as every baseline does, is a level line that no marker can hide.
LineChart latency_chart(Selection rows, Palette& palette) {
  const Case& first = rows.front()->spec;
  std::set<int> cores;
  for (const Row* row : rows) cores.insert(row->spec.threads);
  LineChart chart = speedup_chart(
      rows,
      fmt::format("One {} at {} bits against cores (latency)", first.task(), first.subject.bits()),
      "cores", 1);
  for (const Selection& mine : by_contestant(rows)) {
    Series& series = chart.series.emplace_back(series_for(mine, "", palette));
    series.level = std::all_of(mine.begin(), mine.end(), [](const Row* row) {
      return row->threads_used() == 1 && !row->projection;
    });
    for (const Row* row : mine) {
      series.samples.push_back(
          {row->spec.threads, value_of(*row, *row->speedup, row->speedup_range)});
    }
  }
  chart.notes.emplace_back("A level line with no markers uses one core, however many there are.");
  finish_chart(chart, cores);
  return chart;
}

LineChart throughput_chart(Selection rows, Palette& palette) {
  const Case& first = rows.front()->spec;
  const bool slow = is_long(first.op);
  const double scale = slow ? 1e9 : 1e3;
  LineChart chart{
      fmt::format("{} at {} bits against cores (throughput)", first.task(), first.subject.bits()),
      "cores", slow ? "items a second" : "million items a second"};
  fold_pickers(rows, chart);
  for (const Selection& mine : by_contestant(rows)) {
    Series& series = chart.series.emplace_back(series_for(mine, "", palette));
    for (const Row* row : mine) {
      std::optional<Interval> range;
      if (const Interval ns = row->time_range(); row->projection && can_be_drawn(ns.low)) {
        range = {scale / ns.high, scale / ns.low};
      }
      series.samples.push_back(
          {row->spec.threads, value_of(*row, scale / row->timing->least, range)});
    }
  }
  finish_chart(chart, {});
  return chart;
}

using Charts = std::vector<std::pair<std::string, Canvas>>;

Charts line_charts(Rows rows, bool titles) {
  std::erase_if(rows, [](const Row& row) { return !row.timing; });
  Palette palette(rows);
  Charts charts;
  for (Selection group :
       group_by(std::as_const(rows), [](const Row& row) { return row.spec.task(); })) {
    const auto add = [&, task = group[0]->spec.task()](LineChart chart, const std::string& axis) {
      if (!titles) chart.title.clear();
      if (!chart.series.empty()) charts.emplace_back(slug(task + " " + axis), draw_lines(chart));
    };
    std::set<int> sizes;
    int threaded_size = 0;
    for (const Row* row : group) {
      sizes.insert(row->spec.subject.bits());
      if (row->spec.threads > 1) threaded_size = std::max(threaded_size, row->spec.subject.bits());
    }
    if (sizes.size() > 1 || threaded_size == 0)
      add(size_chart(group, sizes.size() > 1, palette), "size");
    std::erase_if(group, [&](const Row* row) { return row->spec.subject.bits() != threaded_size; });
    if (group.empty()) continue;
    add(is_batch(group[0]->spec.op) ? throughput_chart(group, palette)
                                    : latency_chart(group, palette),
        "cores");
  }
  return charts;
}

DotChart::Entry paper_entry(const Row& row) {
  const PaperEntry& paper = *row.paper;
  DotChart::Entry entry{std::to_string(row.spec.subject.bits()),
                        row.who(),
                        Palette::of_method(row.spec.method),
                        paper.ratio.value_or(paper.figure),
                        {},
                        paper.ratio ? ratio_cell(paper.ratio) : std::to_string(paper.figure),
                        "not run"};
  if (!paper.ratio && row.setup && row.setup->n > 0) {
    entry.ours = Value{static_cast<double>(row.setup->n)};
    entry.our_text = std::to_string(row.setup->n);
  } else if (can_be_drawn(paper.ours)) {
    entry.ours = value_of(row, *paper.ours, paper.our_range);
    entry.our_text = ratio_cell(paper.ours);
    if (!paper.our_range) return entry;
    entry.ours->standing = Standing::projected;
    if (paper.our_range->low < paper.our_range->high) {
      entry.our_text += " (" + interval_cell(paper.our_range) + ")";
    }
  }
  return entry;
}

Charts paper_charts(const Rows& rows, bool titles) {
  Charts charts;
  for (const Selection& table : group_by(rows, [](const Row& row) { return row.paper->table; })) {
    const int number = table.front()->paper->table;
    DotChart chart{titles ? paper_table_title(number) : "",
                   number == kTableOfDegrees ? "n" : "speed-up over the first row of its size"};
    for (const Row* row : table) chart.entries.push_back(paper_entry(*row));
    charts.emplace_back(fmt::format("table-{}", number), draw_dots(chart))
        .second.footnote(12, fmt::format("{} {}", kPaperCredit, kPaperKey));
  }
  return charts;
}

}  // namespace

std::vector<Picture> plot(const Rows& rows, const Machine& machine, bool titles) {
  const bool paper = !rows.empty() && rows.front().paper;
  Charts charts = paper ? paper_charts(rows, titles) : line_charts(rows, titles);
  const bool empty = charts.empty();
  if (empty) charts.emplace_back();
  std::vector<Picture> pictures;
  for (auto& [name, chart] : charts) {
    chart.width = std::max(chart.width, 500.0);
    chart.height += 4;
    chart.footnote(
        paper ? 12 : 64,
        empty ? "Nothing was measured beside GMP."
              : fmt::format(
                    "Measured on {}, {} core{}, {}, {}.{}", machine.cpu, machine.cores,
                    machine.cores == 1 ? "" : "s", machine.isa, machine.compiler,
                    machine.gmp_build.empty() ? "" : " GMP's build is " + machine.gmp_build + "."));
    pictures.push_back({name, chart.document()});
  }
  return pictures;
}

}  // namespace pmns::bench
