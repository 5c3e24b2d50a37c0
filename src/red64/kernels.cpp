#include "red64/short.hpp"
#include "red64/streamed.hpp"

namespace pmns::detail::PMNS_TARGET {

const WordKernels kOneWordKernels =
    WordMultiplier<OneWord>::kernels({.multiply = StreamedMultiplier::multiply,
                                      .inverse_bytes = sizeof(Word),
                                      .basis_bytes = sizeof(double) + sizeof(std::int16_t),
                                      .pack_row = StreamedMultiplier::pack_row},
                                     short_multiplier<>);

}  // namespace pmns::detail::PMNS_TARGET
