#pragma once
#include <string>

#include "bench/report/report.hpp"

namespace pmns::bench {

/// One SVG picture. For each operation it has a chart against size and one against cores, where the
/// rows vary in these. Rows of the paper's tables get a chart for each table instead.
std::string plot(const Rows& rows, const Machine& machine);

}  // namespace pmns::bench
