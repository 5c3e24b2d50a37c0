// What red64 and toeplitz have for small n, in kernels that are unrolled and use only integers.
#pragma once
#include "pmns/method.hpp"
#include "red64/kernels.hpp"

namespace pmns::detail {

/// For one thread. Null where the kernels for any n are faster.
std::unique_ptr<Engine> make_small_engine(const System& system, Zeros zeros,
                                          const Features& features);

/// For a verified one-word system, whose G is `rows`. Null unless n, E and the bounds suit halves.
std::shared_ptr<HalvesSystem> make_halves_system(const System& system, const Matrix& rows);

/// Exact reduction with no multiplication of elements: it subtracts a nearby zero. Its `run` is
/// null unless n is small and the bounds hold, which depends on the system alone, so every field of
/// one system gives the same coefficients.
Reducer make_nearest_reducer(const System& system, Zeros zeros, const Layout& layout,
                             const Features& features);

}  // namespace pmns::detail
