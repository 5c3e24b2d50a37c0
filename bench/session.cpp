#include "bench/session.hpp"

#include <deque>
#include <pmns/error.hpp>

#include "bench/compare.hpp"
#include "bench/entrant.hpp"

namespace pmns::bench {

Rows Session::measure(const std::vector<Case>& cases, Extras extras) {
  Rows rows;
  std::deque<Entrant> entrants;
  std::vector<std::size_t> row_of;
  std::vector<Trial> trials;
  for (const Case& spec : cases) {
    if (find_row(rows, spec) != nullptr) continue;
    rows.push_back({.spec = spec});
    try {
      trials.push_back(entrants.emplace_back(spec, store).trial());
      row_of.push_back(rows.size() - 1);
    } catch (const Error& error) {
      // Field(n)'s advice would mislead here, where "auto" is a PMNS.
      const std::string_view why = error.what();
      rows.back().skipped = why.substr(0, why.find("; auto takes any modulus"));
    }
  }

  const std::vector<std::optional<Timing>> timings = timer.run(trials);
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (!timings[i]) continue;
    progress("checking against GMP", static_cast<double>(i) / static_cast<double>(timings.size()));
    Row& row = rows[row_of[i]];
    row.setup = entrants[i].setup();
    row.oversubscribed = entrants[i].oversubscribed();
    row.fell_back = entrants[i].fell_back();
    row.setup_ns = entrants[i].setup_ns();
    if (row.spec.piece != Piece::whole) {
      row.timing = timings[i];
      continue;
    }
    row.kept_bytes = entrants[i].kept();
    if (extras.memory) row.peak_bytes = entrants[i].peak();
    row.wrong = !entrants[i].agrees_with_gmp();
    if (row.wrong) {
      row.skipped = "WRONG: its result differs from GMP's";
      continue;
    }
    row.timing = timings[i];
    if (extras.phases) row.phases = entrants[i].phases(row.timing->least);
  }
  std::erase_if(rows, [](const Row& row) { return !row.timing && row.skipped.empty(); });
  compare(rows);
  return rows;
}

}  // namespace pmns::bench
