#include "bench/session.hpp"

#include <deque>
#include <pmns/error.hpp>

#include "bench/compare.hpp"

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
    rows[row_of[i]] = entrants[i].finish(*timings[i], extras);
  }
  std::erase_if(rows, [](const Row& row) { return !row.timing && row.skipped.empty(); });
  compare(rows);
  return rows;
}

}  // namespace pmns::bench
