#include "bench/projection.hpp"

#include <cmath>
#include <utility>

#include "bench/compare.hpp"
#include "parallel/cores.hpp"

namespace pmns::bench {
namespace {

Case on_cores(Case spec, int cores, Piece piece = Piece::whole) {
  spec.threads = cores;
  spec.piece = piece;
  return spec;
}

bool is_projectable(const Case& spec, int least_bits) {
  return spec.piece == Piece::whole && spec.threads > 1 && spec.subject.bits() >= least_bits &&
         (is_throughput(spec.op) || (has_phases(spec.op) && is_pmns(spec.method)));
}

const Row* timed_row(const Rows& rows, const Case& spec) {
  const Row* row = find_row(rows, spec);
  return row != nullptr && row->measured() && !row->oversubscribed ? row : nullptr;
}

// A cost, as the most likely value and the bounds on it.
struct Cost {
  double estimate;
  Interval range;
};

// All threads may fetch from each other at once, or in a tree, or from one after another.
Row extend(const Case& target, const Row& base, Cost share, Cost exchange) {
  const double from = base.spec.threads, to = target.threads;
  const double grown = exchange.estimate * std::log2(to) / std::log2(from);
  const double ns = share.estimate + grown;
  Row row{.spec = target, .timing = Timing{ns, ns, ns}, .setup = base.setup};
  if (row.setup) row.setup->threads = target.threads;
  row.projection = {.ns = Interval{share.range.low + exchange.range.low,
                                   share.range.high + exchange.range.high * (to - 1) / (from - 1)},
                    .parallel = share.estimate * to,
                    .exchange = grown / std::log2(to),
                    .base_threads = base.spec.threads,
                    .base_ns = base.timing->least};
  return row;
}

Row refusal(const Case& target, const std::string& why) {
  return {.spec = target, .skipped = "no projection: " + why};
}

constexpr const char* kNoEvidence = "a row that it needs was not timed";

Row project_latency(const Rows& rows, const Case& target, const Row& base) {
  const int cores = target.threads, base_cores = base.spec.threads;
  const Row* share = timed_row(rows, on_cores(target, cores, Piece::share));
  const Row* base_share = timed_row(rows, on_cores(target, base_cores, Piece::share));
  const Row* exchange = timed_row(rows, on_cores(target, base_cores, Piece::exchange));
  if (!share || !base_share || !exchange) return refusal(target, kNoEvidence);

  // The least exchange is a moment when two virtual cores shared a physical one, which would slow
  // the arithmetic. The real multiplication gives a second opinion, which bounds the model's error.
  const double bare = exchange->timing->median;
  const double rest = std::max(0.0, base.timing->least - base_share->timing->least);
  Row row = extend(target, base, {share->timing->least, share->time_range()},
                   {bare, {std::min(bare, rest), std::max(bare, rest)}});
  row.setup->splits = share->setup->splits;
  Projection& model = *row.projection;
  model.base_model_ns = base_share->timing->least + bare;
  if (const Row* alone = timed_row(rows, on_one_thread(target))) {
    model.serial = std::clamp((model.parallel - alone->timing->least) / (cores - 1), 0.0,
                              share->timing->least);
    model.parallel -= model.serial * cores;
  }
  return row;
}

// Each thread has the same items on any count of cores. The exchange is what it loses on each.
Row project_throughput(const Rows& rows, const Case& target, const Row& base) {
  if (target.workload.batch > 0) return refusal(target, "--batch changes each thread's work");
  const Row* alone = timed_row(rows, on_one_thread(target));
  if (alone == nullptr) return refusal(target, kNoEvidence);
  const double cores = target.threads;
  const Interval one = alone->time_range(), several = base.time_range();
  const auto loss = [&](double shared, double single) {
    return std::max(0.0, shared * base.spec.threads - single) / cores;
  };
  return extend(
      target, base, {one.low / cores, {one.low / cores, one.high / cores}},
      {loss(several.low, one.low), {loss(several.low, one.high), loss(several.high, one.low)}});
}

}  // namespace

std::vector<Case> evidence_for(const Case& target, int base) {
  return {on_one_thread(target), on_cores(target, base), on_cores(target, base, Piece::share),
          on_cores(target, base, Piece::exchange), on_cores(target, target.threads, Piece::share)};
}

Row project(const Rows& rows, const Case& target) {
  for (int cores = target.threads - 1; cores > 1; --cores) {
    const Row* base = timed_row(rows, on_cores(target, cores));
    if (base == nullptr) continue;
    if (base->setup && base->setup->threads < cores) {
      return refusal(target, base->setup->threads == 1 ? "it stayed on one thread"
                                                       : "it left some threads unused");
    }
    return is_batch(target.op) ? project_throughput(rows, target, *base)
                               : project_latency(rows, target, *base);
  }
  return refusal(target, "it was not timed on two cores");
}

std::vector<Case> with_evidence(std::vector<Case> cases, int least_bits) {
  const int available = detail::available_cores();
  std::vector<Case> evidence;
  for (const Case& spec : cases) {
    if (!is_projectable(spec, least_bits) || is_batch(spec.op) || spec.threads > available)
      continue;
    for (const int cores : kProjectedCores) {
      if (cores <= spec.threads) continue;
      const std::vector<Case> more = evidence_for(on_cores(spec, cores), spec.threads);
      evidence.insert(evidence.end(), more.begin(), more.end());
    }
  }
  cases.insert(cases.end(), evidence.begin(), evidence.end());
  return cases;
}

void add_projections(Rows& rows, int least_bits) {
  const Rows evidence = rows;
  std::erase_if(rows, [](const Row& row) { return row.spec.piece != Piece::whole; });
  const auto contestant = [](const Row& row) { return on_cores(row.spec, 1).name(); };
  Rows shared = rows;
  std::erase_if(
      shared, [&](const Row& row) { return !row.timing || !is_projectable(row.spec, least_bits); });
  for (const auto& series : group_by(std::as_const(shared), contestant)) {
    Rows added;
    for (const int cores : kProjectedCores) {
      const Case target = on_cores(series.front()->spec, cores);
      if (timed_row(evidence, target) != nullptr) continue;
      const Row row = project(evidence, target);
      if (row.timing || added.empty() || added.back().skipped != row.skipped) added.push_back(row);
    }
    const auto last = std::find_if(rows.rbegin(), rows.rend(), [&](const Row& row) {
      return contestant(row) == contestant(*series.front());
    });
    rows.insert(last.base(), added.begin(), added.end());
  }
  compare(rows);
}

}  // namespace pmns::bench
