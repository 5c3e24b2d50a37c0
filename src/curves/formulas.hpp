// Compiles the formulas of every form for a field. Kernel sources include this.
#pragma once
#include "curves/edwards.hpp"
#include "curves/ladder.hpp"
#include "curves/quartic.hpp"
#include "curves/weierstrass.hpp"

namespace pmns::detail::curves {

template <class F, decltype(DirectKernels::mul) Product = nullptr>
constexpr Kernels kKernelsOf = {
    F::kWidth,
    F::gather,
    F::scatter,
    F::broadcast,
    Product,
    {Weierstrass<F>::kFormulas, Edwards<F>::kFormulas, Quartic<F>::kFormulas},
    ladder_formulas<F>()};

}  // namespace pmns::detail::curves
