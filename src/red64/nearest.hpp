// Exact reduction with no multiplication of elements: it subtracts a nearby zero.
#pragma once
#include "planes/method.hpp"

namespace pmns::detail {

/// For a one-word system. Its `run` is null unless n is small and the bounds hold, which depends on
/// the system alone, so every field of one system gives the same coefficients.
Reducer make_nearest_reducer(const System& system, Zeros zeros, const Layout& layout,
                             const Features& features);

}  // namespace pmns::detail
