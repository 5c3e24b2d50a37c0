// The tables that several studies share.
#pragma once
#include "bench/report/report.hpp"

namespace pmns::bench {

/// Times and speed-ups, in one table for each operation and size, and another for its projections.
std::vector<Table> timing_tables(const Rows& rows);

/// The phases of the rows that have them, and the models behind any projections.
std::vector<Table> breakdown_tables(const Rows& rows);

/// The answer of `pmns choose`, in words.
Table verdict(const Choice& choice, const Rows& rows);

/// Two decimals, three below 0.1, or "-".
std::string ratio_cell(std::optional<double> ratio);

/// Two ratios, as "1.60-3.90", or "-".
std::string interval_cell(const std::optional<Interval>& ratios);

/// One of a row's ratios, after a mark if the row is too close to another to rank, and
/// before one if it is unsteady.
std::string marked_cell(const Row& row, std::optional<double> ratio);

/// At least three significant digits, with no exponent.
std::string time_cell(double time);

/// Explains the mark of marked_cell, and projections, if any row has them.
void explain_marks(const Rows& rows, std::vector<Table>& tables);

}  // namespace pmns::bench
