// The engines of red64 and toeplitz for small n, whose kernels are unrolled and use only integers.
#pragma once
#include "planes/method.hpp"

namespace pmns::detail {

/// For one thread. Null where the kernels for any n are faster.
std::unique_ptr<Engine> make_small_engine(const System& system, Zeros zeros,
                                          const Features& features);

}  // namespace pmns::detail
