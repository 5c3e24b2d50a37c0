// What rows say about each other.
#pragma once

#include "bench/row.hpp"

namespace pmns::bench {

/// The case that a case's speed-up is measured against.
Case reference_case(const Case& spec);

/// Fills in each row's ratios to other rows, and the neighbours in rank that are too close to it.
void compare(Rows& rows);

/// The bounds on how many times as fast as `other` a row is.
Interval gain_range(const Row& row, const Row& other);

/// Whether the noise in two rows, or the interval of a projection, leaves their order open.
bool too_close(const Row& a, const Row& b);

/// A sentence about the measured rows that are too close to rank, or "".
std::string noise_warning(const Rows& rows);
/// The same for threaded rows that are unsteady.
std::string steadiness_warning(const Rows& rows);

}  // namespace pmns::bench
