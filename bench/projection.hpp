// Estimates for core counts that were not measured.
#pragma once
#include <array>
#include <vector>

#include "bench/row.hpp"

namespace pmns::bench {

inline constexpr std::array kProjectedCores = {4, 6, 8, 16};

struct Observation {
  int cores;
  double compute;
  double waiting;
};

/// Least squares, with no term below zero. Needs two different counts of cores.
Model fit(const std::vector<Observation>& observations);

double predict(const Model& model, int cores);

/// For each PMNS multiplication that was measured with its phases on several counts of threads,
/// adds a projected row at each of kProjectedCores that was not, or a row that says why it cannot.
void add_projections(Rows& rows);

}  // namespace pmns::bench
