#pragma once
#include "bench/entrant.hpp"

namespace pmns::bench {

/// What every study shares: where parameters come from, and how cases are timed.
struct Session {
  Session(const std::filesystem::path& cache, const std::vector<std::string>& flags,
          const Progress& report)
      : progress(report), store(cache, report), timer(flags, report) {}

  /// One row for each distinct case, in order, and compared with the others. A case that cannot
  /// exist, or whose result is wrong, gets a row that says so.
  Rows measure(const std::vector<Case>& cases, Extras extras = {});

  Progress progress;
  Store store;
  Timer timer;
};

}  // namespace pmns::bench
