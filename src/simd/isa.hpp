#pragma once
#include <pmns/field.hpp>

namespace pmns::detail {

/// The best instruction set that the CPU, PMNS_ISA and `cap` all allow. A bad PMNS_ISA is an Error.
Isa usable_isa(Isa cap = Isa::avx512);

}  // namespace pmns::detail
