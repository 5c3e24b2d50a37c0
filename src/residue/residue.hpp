#pragma once
#include "planes/method.hpp"
#include "residue/kernels.hpp"

namespace pmns::detail {

extern const PmnsMethod kResidue;

/// On IFMA, or else in doubles, or else on plain integers.
const residue::Kernels& residue_kernels(const BackendOptions& options);

}  // namespace pmns::detail
