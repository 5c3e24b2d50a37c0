// Which rows become which lines.
#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "bench/contestants/baselines.hpp"
#include "bench/report/chart.hpp"

namespace pmns::bench {
namespace {

// Okabe and Ito's palette for the PMNS methods, purples and sky blue for the integer ones, and
// greys for the baselines. Markers differ too.
Series styled(const Case& spec, const std::string& name, const std::vector<Series>& others) {
  static const std::map<std::string, std::pair<std::string, std::size_t>> kStyles = {
      {"auto", {"#F0E442", 0}},         {"spectral", {"#0072B2", 0}},
      {"toeplitz", {"#D55E00", 1}},     {"red64", {"#009E73", 2}},
      {"toeplitz128", {"#E69F00", 3}},  {"red128", {"#CC79A7", 4}},
      {"field", {"#A6D8F5", 3}},        {"function", {"#56B4E9", 3}},
      {"twin", {"#332288", 3}},         {"mont52", {"#AA4499", 1}},
      {"limbs", {"#882255", 2}},        {"ifma", {"#000000", 5}},
      {"openssl", {"#555555", 6}},      {"gmp-division", {"#888888", 7}},
      {"mpz_powm_sec", {"#888888", 7}}, {"gmp-limbs", {"#555555", 4}},
      {"flint", {"#888888", 3}},        {"cios", {"#AAAAAA", 1}}};
  const auto found = kStyles.find(spec.method);
  auto [colour, marker] =
      found != kStyles.end() ? found->second : std::pair<std::string, std::size_t>("#AAAAAA", 2);
  const auto taken = [&, &colour = colour, &marker = marker](const Series& other) {
    return other.colour == colour && other.marker == marker;
  };
  while (std::any_of(others.begin(), others.end(), taken)) ++marker;
  // These two pick a method, and so lie under its line. They are broad bands.
  const bool picks = spec.method == kAuto || spec.method == kField;
  return {.name = name,
          .colour = colour,
          .marker = marker,
          .width = picks                      ? 9
                   : is_baseline(spec.method) ? 1.2
                                              : 2.2,
          .kind = std::string(to_string(family_of(spec.method)))};
}

void add_point(Chart& chart, const Row& row, const std::string& name, int x) {
  auto series = std::find_if(chart.series.begin(), chart.series.end(),
                             [&](const Series& other) { return other.name == name; });
  if (series == chart.series.end()) {
    series = chart.series.insert(series, styled(row.spec, name, chart.series));
  }
  if (row.family() != family_of(row.spec.method)) series->kind = "not always PMNS";
  std::vector<std::string>& used = series->arithmetics;
  if (row.setup && row.setup->arithmetic != row.spec.method &&
      std::find(used.begin(), used.end(), row.setup->arithmetic) == used.end()) {
    used.push_back(row.setup->arithmetic);
  }
  std::vector<Point>& points = series->points;
  points.insert(std::find_if(points.begin(), points.end(), [&](const Point& p) { return p.x > x; }),
                {x, *row.speedup, row.projection.has_value(), row.oversubscribed});
}

Chart empty_chart(const Case& spec, const std::string& title, const std::string& x_label) {
  return {title, x_label,
          fmt::format("speed-up over {}{}", reference_for(spec),
                      is_batch(spec.op) ? " on as many cores" : ""),
          "GMP = 1"};
}

// A contestant that was measured at one size only has no place among lines over several.
Chart size_chart(const std::vector<const Row*>& rows, bool several_sizes) {
  const Case& first = rows.front()->spec;
  Chart chart = empty_chart(first, fmt::format("{} against the size of the modulus", first.task()),
                            "size of the modulus (bits)");
  for (const Row* row : rows) {
    if (row->projection || row->spec.method == reference_for(first)) continue;
    if (row->setup && row->setup->threads < row->spec.threads) continue;
    const int threads = row->spec.threads;
    add_point(chart, *row,
              row->spec.label() + (threads > 1 ? fmt::format(", {} threads", threads) : ""),
              row->spec.subject.bits());
  }
  if (several_sizes) {
    std::erase_if(chart.series, [](const Series& series) {
      return series.points.size() == 1 && series.name.ends_with("threads");
    });
  }
  return chart;
}

Chart core_chart(const Rows& all_rows, const std::vector<const Row*>& rows, int bits) {
  const Case& first = rows.front()->spec;
  Chart chart = empty_chart(first,
                            fmt::format("{} at {} bits against cores ({})", first.task(), bits,
                                        is_batch(first.op) ? "throughput" : "latency"),
                            "cores (one thread each)");
  std::set<std::string> started;
  for (const Row* row : rows) {
    const Case& spec = row->spec;
    if (spec.subject.bits() != bits || spec.method == reference_for(first)) continue;
    if (spec.threads > 1) add_point(chart, *row, spec.label(), spec.threads);
    // Every scheduler's line starts from the same row on one thread.
    const Row* alone = find_row(all_rows, on_one_thread(spec));
    if (alone != nullptr && started.insert(spec.label()).second) {
      add_point(chart, *alone, spec.label(), 1);
    }
  }
  return chart;
}

}  // namespace

std::string plot(const Rows& all_rows, const Machine& machine) {
  Rows rows = all_rows;
  std::erase_if(rows, [](const Row& row) { return !row.speedup; });
  std::vector<Chart> charts;
  for (const auto& group :
       group_by(std::as_const(rows), [](const Row& row) { return row.spec.task(); })) {
    std::set<int> sizes, threaded_sizes;
    for (const Row* row : group) {
      sizes.insert(row->spec.subject.bits());
      if (row->spec.threads > 1) threaded_sizes.insert(row->spec.subject.bits());
    }
    if (sizes.size() > 1 || threaded_sizes.empty()) {
      charts.push_back(size_chart(group, sizes.size() > 1));
    }
    if (!threaded_sizes.empty())
      charts.push_back(core_chart(rows, group, *threaded_sizes.rbegin()));
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty(); });
  return to_svg(charts, charts.empty() ? "Nothing was measured beside GMP."
                                       : fmt::format("{}, {}, {}", machine.cpu, machine.isa,
                                                     machine.compiler));
}

}  // namespace pmns::bench
