// The two pieces of a shared multiplication, each to be timed alone. Neither computes a product, so
// GMP has nothing to check.
#pragma once
#include <functional>
#include <pmns/parameters.hpp>
#include <string>

#include "bench/contestants/operands.hpp"

namespace pmns::bench {

struct PieceRunner {
  std::function<void(long steps)> run;
  std::string splits;  ///< The plan of the partition
};

/// Runs `spec.piece`. A field that would not share its multiplications is an Error.
PieceRunner piece_runner(const Case& spec, const Parameters& parameters, const Operands& operands);

}  // namespace pmns::bench
