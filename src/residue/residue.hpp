#pragma once
#include "pmns/method.hpp"
#include "residue/kernels.hpp"

namespace pmns::detail {

/// On IFMA, or else in doubles, or else on plain integers.
const residue::Kernels& residue_kernels(const BackendOptions& options);

}  // namespace pmns::detail
