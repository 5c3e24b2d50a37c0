// What rows say about each other.
#pragma once
#include <string>

#include "bench/row.hpp"

namespace pmns::bench {

/// The case that a case's speed-up is measured against.
Case reference_case(const Case& spec);

/// Fills in each row's ratios to other rows, and the neighbours in rank that are too close to it.
void compare(Rows& rows);

/// Whether the noise in two measured rows could have put them in the wrong order.
bool too_close(const Row& a, const Row& b);

/// A sentence about the rows that are too close to rank, or "".
std::string noise_warning(const Rows& rows);

}  // namespace pmns::bench
