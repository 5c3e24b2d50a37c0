// The residue method on integers. Its emulated target is also the portable form, so speed matters.
#define PMNS_QUICK_EMULATION
#include "residue/integers.hpp"
#include "residue/operations.hpp"

namespace pmns::detail::PMNS_TARGET {

constinit const residue::Kernels kIntegerResidueKernels =
    ResidueOperations<IntegerLanes>::kernels();

}  // namespace pmns::detail::PMNS_TARGET
