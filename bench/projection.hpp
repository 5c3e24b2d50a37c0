// Estimates for core counts that were not measured. docs/benchmark.md states the model.
#pragma once

#include "bench/row.hpp"

namespace pmns::bench {

inline constexpr std::array kProjectedCores = {4, 6, 8, 16};

/// Batches whose items are independent, so that a thread's work is the same on any count of cores.
inline constexpr OpSet is_throughput(Op::mul_batch, Op::pow_batch, Op::powm_batch, Op::rsa_batch);

/// What must be timed to project the multiplication `target` from `base` cores.
std::vector<Case> evidence_for(const Case& target, int base);

/// The row of `target`, from the most cores below its own that `rows` have measured it on. If it
/// cannot be projected, the row says why.
Row project(const Rows& rows, const Case& target);

/// The cases, and then what add_projections needs for those of at least `least_bits`.
std::vector<Case> with_evidence(std::vector<Case> cases, int least_bits = 0);

/// For each PMNS multiplication and each throughput of at least `least_bits` that ran on several
/// threads, adds a row at each of kProjectedCores that was not measured, or one row that says why
/// it cannot. Removes the rows of pieces.
void add_projections(Rows& rows, int least_bits = 0);

}  // namespace pmns::bench
