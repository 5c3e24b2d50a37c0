#include "red64/halves.hpp"
#include "red64/short.hpp"
#include "red64/streamed.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

template <int N, bool Rotations>
[[maybe_unused]] constexpr DirectKernels kKernels = {HalvesMultiplier<N, Rotations>::multiply,
                                                     HalvesMultiplier<N, Rotations>::multiply,
                                                     HalvesMultiplier<N, Rotations>::combine};

// Two lanes lose to the scalar kernel. At n = 5, four lanes beat eight.
template <int N = (kLanes == 8 ? kMinHalvesDegree + 1 : kMinHalvesDegree)>
DirectKernels for_degree([[maybe_unused]] int n, [[maybe_unused]] bool rotations) {
  if constexpr (kLanes > 2 && N <= kMaxHalvesDegree) {
    if (n != N) return for_degree<N + 1>(n, rotations);
    // Only one vector leaves the time to spare that the shorter path needs.
    return rotations ? kKernels<N, N <= kLanes> : kKernels<N, false>;
  } else {
    return {};
  }
}

}  // namespace

const WordKernels kOneWordKernels =
    WordMultiplier<OneWord>::kernels({.multiply = StreamedMultiplier::multiply,
                                      .inverse_bytes = sizeof(Word),
                                      .basis_bytes = sizeof(double) + sizeof(std::int16_t),
                                      .pack_row = StreamedMultiplier::pack_row},
                                     short_multiplier<>);

const HalvesKernels kHalvesKernels = {for_degree<>};

}  // namespace pmns::detail::PMNS_TARGET
