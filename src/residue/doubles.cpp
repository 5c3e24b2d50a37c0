// The residue method in doubles.
#include "residue/operations.hpp"
#include "residue/reals.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

template <template <int> class Lanes>
[[maybe_unused]] constexpr residue::Kernels kKernelsOver = ResidueOperations<Lanes>::kernels();

template <template <int> class Lanes>
constexpr RealResidueKernels if_fused() {
  if constexpr (kFusedMultiplyAdd) {
    return &kKernelsOver<Lanes>;
  } else {
    return nullptr;
  }
}

}  // namespace

constinit const RealResidueKernels kRealResidueKernels = if_fused<RealLanes>();

}  // namespace pmns::detail::PMNS_TARGET
