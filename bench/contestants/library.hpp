// Our own contestants. They work through the library's public interface alone.
#pragma once
#include <pmns/field.hpp>
#include <pmns/rsa.hpp>

#include "bench/contestants/contestant.hpp"
#include "bench/contestants/operands.hpp"
#include "bench/row.hpp"

namespace pmns::bench {

/// For any operation of a Field. `make` is called once, but for Op::setup, which times it.
std::unique_ptr<Contestant> field_contestant(const std::function<Field()>& make,
                                             const Operands& operands);

std::unique_ptr<Contestant> function_contestant(const Operands& operands);

std::unique_ptr<Contestant> rsa_contestant(const RsaKey& key, const Operands& operands);

// A PMNS's kernel taken apart: the two pieces of a shared multiplication, each to be timed alone,
// and the phases of any. None gives a result, so GMP has nothing to check.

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
