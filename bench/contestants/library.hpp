// Our own contestants. They work through the library's public interface alone.
#pragma once
#include <functional>
#include <memory>
#include <pmns/field.hpp>
#include <pmns/rsa.hpp>

#include "bench/contestants/contestant.hpp"

namespace pmns::bench {

/// For any operation of a Field. `make` is called once, but for Op::setup, which times it.
std::unique_ptr<Contestant> field_contestant(const std::function<Field()>& make,
                                             const Operands& operands);

std::unique_ptr<Contestant> function_contestant(const Operands& operands);

std::unique_ptr<Contestant> rsa_contestant(const RsaKey& key, const Operands& operands);

}  // namespace pmns::bench
