// A PMNS's kernel taken apart: the two pieces of a shared multiplication, each to be timed alone,
// and the phases of any. None gives a result, so GMP has nothing to check.
#pragma once
#include <functional>
#include <pmns/parameters.hpp>
#include <string>

#include "bench/contestants/operands.hpp"
#include "bench/row.hpp"

namespace pmns::bench {

struct PieceRunner {
  std::function<void(long steps)> run;
  std::string splits;  ///< The plan of the partition
};

/// Runs `spec.piece`. A field that would not share its multiplications is an Error.
PieceRunner piece_runner(const Case& spec, const Parameters& parameters, const Operands& operands);

/// Divides `total`, the time of one multiplication, as the calling thread divides its own. Nothing
/// for a method whose kernel has no phases. `prepare` is as for a Trial.
std::optional<Phases> phases_of(const Case& spec, const Parameters& parameters,
                                const Operands& operands, double total,
                                const std::function<std::shared_ptr<void>()>& prepare);

}  // namespace pmns::bench
