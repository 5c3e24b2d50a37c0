#include "red64/short.hpp"
#include "words/multiply.hpp"

namespace pmns::detail::PMNS_TARGET {

const WordKernels kOneWordKernels = WordMultiplier<OneWord>::kernels(short_multiplier<>);

}  // namespace pmns::detail::PMNS_TARGET
