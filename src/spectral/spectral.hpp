#pragma once
#include "pmns/method.hpp"
#include "spectral/kernels.hpp"

namespace pmns::detail {

/// The method's engine on any build of its kernels, such as the one that the tests trace.
std::unique_ptr<Engine> make_spectral_engine(const System& system, const SpectralKernels& kernels,
                                             const BackendOptions& options);

}  // namespace pmns::detail
