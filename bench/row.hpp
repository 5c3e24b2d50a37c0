// The outcome of one case. Times are nanoseconds for one operation, also within a batch.
#pragma once
#include <algorithm>

#include "bench/case.hpp"

namespace pmns::bench {

struct Timing {
  double least = 0;
  double median = 0;
  double first_decile = 0;  ///< Close to `least` if quiet moments were not rare
  double spread = 0;        ///< The interquartile range over the median
  int repetitions = 0;
};

/// What a contestant of ours turned out to run.
struct Setup {
  std::string method{};  ///< Of its field, if it has one
  /// What did the work: that method, or what a call chose, such as "gmp" or "lanes+twin"
  std::string arithmetic{};
  int n = 0;  ///< Of a PMNS
  Isa isa = Isa::portable;
  std::string splits{};
  int threads = 1;  ///< How many share one operation, or one batch

  bool operator==(const Setup&) const = default;
};

/// The time of one multiplication, by detail::Phase, and then what it waits for other threads.
using Phases = std::array<double, 4>;

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool overlaps(const Interval& other) const {
    return low <= other.high && other.low <= high;
  }
  [[nodiscard]] Interval with(std::optional<Interval> other) const {
    return other ? Interval{std::min(low, other->low), std::max(high, other->high)} : *this;
  }
};

/// How a time on k cores was estimated.
struct Projection {
  Interval ns{};
  // The estimate is serial + parallel / k + exchange * log2(k), with terms for this k alone.
  double serial = 0;
  double parallel = 0;
  double exchange = 0;
  int base_threads = 0;                   ///< The measured count of cores that it extends,
  double base_ns = 0;                     ///< the time there,
  std::optional<double> base_model_ns{};  ///< and what the model makes of that without seeing it

  /// The first two terms: one thread's share of the arithmetic.
  [[nodiscard]] double share(int cores) const { return serial + parallel / cores; }
};

/// A row's place in a table of the guided tour.
struct PaperEntry {
  int table = 0;
  int figure = 0;                       ///< Cycles, or n in Table 2
  std::optional<double> ratio{};        ///< The paper's speed-up over the table's reference
  std::optional<double> ours{};         ///< The same ratio on this machine
  std::optional<Interval> our_range{};  ///< If that rests on a projection
};

struct Row {
  Case spec{};
  std::string skipped{};  ///< Why there is no time
  bool wrong = false;     ///< The result differed from GMP's.
  bool oversubscribed = false;
  double fell_back = 0;  ///< The share of the work meant for several threads that one did alone
  std::optional<Timing> timing{};
  std::optional<Setup> setup{};
  double setup_ns = 0;                 ///< One timing of making the field
  std::optional<double> kept_bytes{};  ///< For set-up: the memory that its result holds
  std::optional<double> peak_bytes{};  ///< The most that one step adds to the resident memory
  std::optional<Phases> phases{};
  std::optional<Projection> projection{};  ///< Set when `timing` comes from a model, not a clock

  std::optional<double> speedup{};          ///< Over the reference; in a batch, on as many threads
  std::optional<Interval> speedup_range{};  ///< Of a projection
  std::optional<double> efficiency{};       ///< The gain over one thread, divided by the threads
  std::optional<double> kernel_gain{};      ///< Over the same algorithm on GMP's products
  std::optional<double> of_mul{};           ///< The time over that of this contestant's mul
  std::optional<double> gmp_muls{};         ///< The time in multiplications of the reference
  std::vector<std::string> too_close{};     ///< Rows that it cannot be ranked against

  bool winner = false;        ///< The roadmap's fastest PMNS of a size, or the pick of `choose`
  bool paper_choice = false;  ///< What the guided tour recommends at its size
  std::optional<PaperEntry> paper{};

  [[nodiscard]] bool measured() const { return timing && !projection; }

  [[nodiscard]] int threads_used() const { return setup ? setup->threads : spec.threads; }

  /// Of several threads: the speed-up of the median time, up to that of the least. How near the
  /// host keeps their cores changes from moment to moment, so the least alone may be luck.
  [[nodiscard]] std::optional<Interval> threaded_range(double best) const {
    if (!measured() || threads_used() == 1 || timing->median < timing->least) return std::nullopt;
    return Interval{best * timing->least / timing->median, best};
  }
  [[nodiscard]] bool unsteady() const {
    return threaded_range(1) && !oversubscribed &&
           (timing->median > 1.2 * timing->least || timing->spread > 0.2 || fell_back >= 0.05);
  }

  /// Where the time may lie: a projection's interval, or the fastest tenth of the samples.
  [[nodiscard]] Interval time_range() const {
    return projection ? projection->ns : Interval{timing->least, timing->first_decile};
  }

  /// A PMNS field that hands the work to another arithmetic is not timed as a PMNS, and a
  /// function that takes a named prime's system is.
  [[nodiscard]] Family family() const {
    if (!setup || setup->arithmetic == setup->method) return family_of(spec.method);
    return setup->arithmetic == to_string(Method::residue) ? Family::pmns : Family::integer;
  }

  /// The label, and what did the work where the label does not say: "auto = spectral".
  [[nodiscard]] std::string resolved_label() const {
    const bool says = !setup || setup->arithmetic == spec.method;
    return spec.label() + (says ? "" : " = " + setup->arithmetic);
  }

  /// The label, and the threads if more than one.
  [[nodiscard]] std::string who() const {
    return spec.label() + (spec.threads > 1 ? " x" + std::to_string(spec.threads) : "");
  }
};

using Rows = std::vector<Row>;

/// The row of this case, or null. An oversubscribed case may have a projected row too.
inline const Row* find_row(const Rows& rows, const Case& spec, bool projected = false) {
  const std::string name = spec.name();
  for (const Row& row : rows) {
    if (row.spec.op == spec.op && row.spec.threads == spec.threads &&
        row.projection.has_value() == projected && row.spec.method == spec.method &&
        row.spec.name() == name) {
      return &row;
    }
  }
  return nullptr;
}

/// Whether another row ran the same code: this one on fewer threads, or the method that it picked.
inline bool repeats(const Rows& rows, const Row& row) {
  if (!row.setup) return false;
  Case same = row.setup->threads == 1 ? on_one_thread(row.spec) : row.spec;
  if (same.threads == row.spec.threads && (same.method == kAuto || same.method == kField))
    same.method = row.setup->method;
  const Row* other = find_row(rows, same, row.projection.has_value());
  return other != nullptr && other->spec.name() != row.spec.name() && other->setup == row.setup;
}

/// Of the measured rows that match, the one with the least time, or null.
template <class Predicate>
const Row* fastest(const Rows& rows, const Predicate& matches) {
  const Row* best = nullptr;
  for (const Row& row : rows) {
    if (!row.measured() || !matches(row)) continue;
    if (best == nullptr || row.timing->least < best->timing->least) best = &row;
  }
  return best;
}

/// The rows in groups of equal key, each in order of first appearance.
template <class RowRange, class Key>
auto group_by(RowRange& rows, Key key) {
  std::vector<std::vector<decltype(&rows[0])>> groups;
  std::vector<decltype(key(rows[0]))> keys;
  for (auto& row : rows) {
    const auto mine = key(row);
    const auto index =
        static_cast<std::size_t>(std::find(keys.begin(), keys.end(), mine) - keys.begin());
    if (index == keys.size()) {
      keys.push_back(mine);
      groups.emplace_back();
    }
    groups[index].push_back(&row);
  }
  return groups;
}

}  // namespace pmns::bench
