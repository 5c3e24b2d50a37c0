// Compiles the formulas of both forms for a field. Kernel sources include this.
#pragma once
#include "curves/edwards.hpp"
#include "curves/weierstrass.hpp"

namespace pmns::detail::curves {

template <class F, decltype(DirectKernels::mul) Product = nullptr>
constexpr Kernels kKernelsOf = {F::kWidth,
                                F::gather,
                                F::scatter,
                                F::broadcast,
                                Product,
                                Weierstrass<F>::kFormulas,
                                Edwards<F>::kFormulas};

}  // namespace pmns::detail::curves
