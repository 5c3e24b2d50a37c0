// The loose sums of any PMNS. One is cut into low + high * 2^t, so that a single product settles it
// whatever its weight. "Loose sums" in docs/bounds.md has the bounds.
#pragma once
#include "planes/arithmetic.hpp"

namespace pmns::detail {

class LooseSums {
 public:
  LooseSums(const Arithmetic& arithmetic, const System& system, const Bounds& bounds);

  /// The largest weight is 0 if the system leaves no room. It depends on the system alone, so every
  /// field of one system gives the same coefficients.
  [[nodiscard]] LooseTraits traits() const;

  /// Also takes an element of up to twice the largest magnitude.
  void settle(Word* r, Summand a, Threads threads) const;

 private:
  const Arithmetic& arithmetic_;
  const DigitKernels& kernels_;
  Layout layout_;
  int cut_bits_ = 0;  ///< t
  int shift_ = 0;     ///< of a wide sum
  Word max_weight_ = 0;
  Buffer factor_;  ///< the element 2^t, prepared
};

}  // namespace pmns::detail
