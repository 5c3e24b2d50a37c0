// Reads what to_json wrote, in this release or in the first.
#pragma once
#include <filesystem>

#include "bench/report/report.hpp"

namespace pmns::bench {

/// The report has no tables yet. Of each modulus it keeps only the name, length and parity.
struct Saved {
  Report report;
  Machine machine;
};

/// Anything but a whole report, or one past the limits in docs/benchmark.md, is an Error.
Saved load_report(const std::filesystem::path& file);

/// What saving and loading would give, with no limit on the size.
Saved as_saved(const Report& report, const Machine& machine);

}  // namespace pmns::bench
