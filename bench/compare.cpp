#include "bench/compare.hpp"

#include <tuple>

#include "bench/contestants/baselines.hpp"

namespace pmns::bench {
namespace {

// Only a projection is compared with a projection.
const Row* counterpart(const Rows& rows, const Row& row, const Case& other) {
  const Row* found = row.projection ? find_row(rows, other, true) : nullptr;
  if (found == nullptr) found = find_row(rows, other);
  if (found == nullptr || !found->timing) return nullptr;
  return row.projection && found->oversubscribed ? nullptr : found;
}

// The time of `other` over the time of `row`, if there is such a row.
std::optional<double> gain_over(const Rows& rows, const Row& row, const Case& other) {
  const Row* found = counterpart(rows, row, other);
  if (found == nullptr) return std::nullopt;
  return found->timing->least / row.timing->least;
}

void add_ratios(const Rows& rows, Row& row) {
  const Case& spec = row.spec;
  row.speedup = gain_over(rows, row, reference_case(spec));
  if (row.projection && row.speedup) {
    row.speedup_range = gain_range(row, *counterpart(rows, row, reference_case(spec)));
  }
  if (const auto gain = gain_over(rows, row, on_one_thread(spec)); gain && spec.threads > 1) {
    row.efficiency = *gain / spec.threads;
  }
  if (is_algorithm(spec.op) && row.setup) {
    Case on_gmp = reference_case(spec);
    on_gmp.method = kGmpLimbs;
    row.kernel_gain = gain_over(rows, row, on_gmp);
  }
  Case mul = spec;
  mul.op = Op::mul;
  mul.workload = {};
  if (const auto gain = gain_over(rows, row, mul); gain && spec.op == Op::sqr) {
    row.of_mul = 1 / *gain;
  }
  if (const auto gain = gain_over(rows, row, reference_case(mul)); gain && is_priced(spec.op)) {
    row.gmp_muls = 1 / *gain;
  }
}

// Whether two rows ran the same code, as kAuto or kField and the method that it chose do.
bool same_work(const Row& a, const Row& b) {
  return a.setup && a.setup == b.setup &&
         (a.setup->threads == 1 || a.spec.scheduler == b.spec.scheduler);
}

void mark_neighbours(std::vector<Row*> rivals) {
  std::erase_if(rivals,
                [](const Row* row) { return !row->measured() || row->spec.piece != Piece::whole; });
  std::sort(rivals.begin(), rivals.end(),
            [](const Row* a, const Row* b) { return a->timing->least < b->timing->least; });
  for (auto row = rivals.begin(); row != rivals.end(); ++row) {
    const auto next = std::find_if(row + 1, rivals.end(),
                                   [&](const Row* other) { return !same_work(**row, *other); });
    if (next == rivals.end() || !too_close(**row, **next)) continue;
    (*row)->too_close.push_back((*next)->who());
    (*next)->too_close.push_back((*row)->who());
  }
}

// The doubt is the projection's, so a measured row is not marked for it.
void mark_overlaps(const std::vector<Row*>& rivals) {
  for (Row* row : rivals) {
    if (!row->projection) continue;
    for (const Row* other : rivals) {
      if (other == row || !other->timing || other->oversubscribed || same_work(*row, *other))
        continue;
      if (too_close(*row, *other)) row->too_close.push_back(other->who());
    }
  }
}

}  // namespace

Case reference_case(const Case& spec) {
  return {.op = spec.op,
          .subject = spec.subject,
          .method = reference_for(spec),
          .threads = is_batch(spec.op) ? spec.threads : 1,
          .workload = spec.workload};
}

void compare(Rows& rows) {
  for (Row& row : rows) {
    row.too_close.clear();
    if (row.timing) add_ratios(rows, row);
  }
  const auto contest = [](const Row& row) {
    return std::tuple(row.spec.task(), row.spec.subject.bits(),
                      is_batch(row.spec.op) ? row.spec.threads : 0);
  };
  for (const std::vector<Row*>& rivals : group_by(rows, contest)) {
    mark_neighbours(rivals);
    mark_overlaps(rivals);
  }
}

Interval gain_range(const Row& row, const Row& other) {
  if (&row == &other) return {1, 1};
  // A measured time counts as its least, as in every other ratio.
  const auto bounds = [](const Row& of) {
    return of.projection ? of.time_range() : Interval{of.timing->least, of.timing->least};
  };
  return {bounds(other).low / bounds(row).high, bounds(other).high / bounds(row).low};
}

bool too_close(const Row& a, const Row& b) {
  if (a.projection || b.projection) return a.time_range().overlaps(b.time_range());
  const Timing &x = *a.timing, &y = *b.timing;
  // Either the two statistics disagree, or the fastest tenths of the samples overlap.
  return (x.least < y.least) != (x.median < y.median) ||
         (x.least < y.first_decile && y.least < x.first_decile);
}

std::string steadiness_warning(const Rows& rows) {
  const auto row =
      std::ranges::find_if(rows, [](const Row& r) { return r.unsteady() && r.speedup; });
  if (row == rows.end()) return "";
  const auto count = std::ranges::count_if(rows, &Row::unsteady);
  return fmt::format(
      "{} is unsteady ({}, {} bits): its speed-up is {:.2f} at best, and {:.2f} at the median{}",
      row->who(), row->spec.task(), row->spec.subject.bits(), *row->speedup,
      row->threaded_range(*row->speedup)->low,
      count > 1 ? fmt::format("; {} rows are unsteady", count) : "");
}

std::string noise_warning(const Rows& rows) {
  const auto close = [](const Row& row) { return row.measured() && !row.too_close.empty(); };
  const Row* leader = nullptr;
  for (const Row& row : rows) {
    if (close(row) && (leader == nullptr || row.speedup > leader->speedup)) leader = &row;
  }
  if (leader == nullptr) return "";
  const auto count = std::count_if(rows.begin(), rows.end(), close);
  return fmt::format("this machine is too noisy to rank {} and {} ({}, {} bits){}", leader->who(),
                     leader->too_close.front(), leader->spec.task(), leader->spec.subject.bits(),
                     count > 2 ? fmt::format("; {} rows are in such doubt", count) : "");
}

}  // namespace pmns::bench
