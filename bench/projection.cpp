#include "bench/projection.hpp"

#include <cmath>
#include <tuple>
#include <utility>

#include "bench/compare.hpp"
#include "parallel/profile.hpp"

namespace pmns::bench {
namespace {

std::optional<Observation> observe(const Row* row) {
  if (row == nullptr || !row->phases || row->oversubscribed) return std::nullopt;
  if (row->setup->threads != row->spec.threads) return std::nullopt;
  const double waiting = (*row->phases)[static_cast<std::size_t>(detail::Phase::waiting)];
  return Observation{row->spec.threads, row->timing->least - waiting, waiting};
}

// `series` is one contestant on its counts of threads above one.
Rows project(const Rows& rows, const std::vector<const Row*>& series) {
  Case spec = series.front()->spec;
  std::vector<Observation> observations;
  if (const auto alone = observe(find_row(rows, on_one_thread(spec)))) {
    observations.push_back(*alone);
  }
  for (const Row* row : series) {
    if (const auto shared = observe(row)) observations.push_back(*shared);
  }

  Rows projected;
  for (const int cores : kProjectedCores) {
    spec.threads = cores;
    const Row* existing = find_row(rows, spec);
    if (existing != nullptr && !existing->oversubscribed) continue;
    if (observations.size() < 2) {
      return {{.spec = spec,
               .skipped = series.front()->oversubscribed
                              ? "no projection without a second core to measure"
                              : "no projection: it keeps a multiplication on one thread"}};
    }
    const Model model = fit(observations);
    const double ns = predict(model, cores);
    projected.push_back({.spec = spec, .timing = Timing{ns, ns}, .projection = model});
  }
  return projected;
}

}  // namespace

Model fit(const std::vector<Observation>& observations) {
  // compute = serial + parallel * x with x = 1 / cores, and waiting = exchange * log2(cores).
  double x = 0, y = 0, xx = 0, xy = 0, ll = 0, lw = 0;
  for (const auto& [cores, compute, waiting] : observations) {
    x += 1.0 / cores;
    y += compute;
    xx += 1.0 / cores / cores;
    xy += compute / cores;
    ll += std::log2(cores) * std::log2(cores);
    lw += std::log2(cores) * waiting;
  }
  const auto count = static_cast<double>(observations.size());
  const double parallel = std::max(0.0, (count * xy - x * y) / (count * xx - x * x));
  const double serial = (y - parallel * x) / count;
  // Two cores can more than halve the time, as each has its own cache. That does not go on.
  if (serial < 0) {
    const Observation& widest = *std::max_element(
        observations.begin(), observations.end(),
        [](const Observation& a, const Observation& b) { return a.cores < b.cores; });
    return {0, widest.compute * widest.cores, lw / ll};
  }
  return {serial, parallel, lw / ll};
}

double predict(const Model& model, int cores) {
  return model.serial + model.parallel / cores + model.exchange * std::log2(cores);
}

void add_projections(Rows& rows) {
  Rows shared = rows;
  std::erase_if(shared, [](const Row& row) { return !row.phases || row.spec.threads == 1; });
  const auto contestant = [](const Row& row) {
    return std::tuple(row.spec.op, row.spec.subject.bits(), row.spec.label());
  };
  for (const auto& series : group_by(std::as_const(shared), contestant)) {
    const Rows projected = project(rows, series);
    const auto last = std::find_if(rows.rbegin(), rows.rend(), [&](const Row& row) {
      return contestant(row) == contestant(*series.front());
    });
    rows.insert(last.base(), projected.begin(), projected.end());
  }
  compare(rows);
}

}  // namespace pmns::bench
