// What the CPU can do. Kernels are chosen from these features, and `Isa` only caps and names them.
#pragma once
#include <pmns/field.hpp>

namespace pmns::detail {

struct Features {
  bool avx2 = false;    ///< with FMA
  bool avx512 = false;  ///< F, DQ, VL and BW
  bool ifma = false;    ///< AVX-512 IFMA, with BMI2
  bool neon = false;
  /// AMD's Zen 5 and later, which have three scalar multipliers and slow sums of integer vectors.
  /// It goes with `avx512`, so that a cap brings back the kernels that other CPUs run.
  bool quick_scalar = false;

  [[nodiscard]] Isa isa() const { return avx512 ? Isa::avx512 : avx2 ? Isa::avx2 : Isa::portable; }
};

/// The features that the CPU, PMNS_ISA and `cap` all allow. A bad PMNS_ISA is an Error.
Features usable_features(Isa cap = Isa::avx512);

inline Isa usable_isa(Isa cap = Isa::avx512) { return usable_features(cap).isa(); }

}  // namespace pmns::detail
