// Reduction with no transform: it subtracts the nearest multiple of n. See "Sums" in docs/twin.md.
#pragma once
#include <vector>

#include "backend/backend.hpp"
#include "math/quotient.hpp"
#include "twin/kernels.hpp"

namespace pmns::detail {

class TwinSettler {
 public:
  /// The back end has its traits, and its operands' digits are within `largest_digit`.
  TwinSettler(const Backend& backend, const TwinKernels& kernels, const TwinSystem& system,
              double largest_digit, Buffer modulus_digits);

  static Word max_weight(int digit_bits);

  /// From a sum of at most that weight to magnitude 1. Needs the default rounding.
  void operator()(Word* r, const Word* a, Word weight) const;

 private:
  const Backend& backend_;
  const TwinKernels& kernels_;
  const TwinSystem& system_;
  Word largest_digit_;
  int lowest_;               ///< The lowest digit that the quotient is taken from
  std::vector<int> places_;  ///< of those digits, from the highest
  NearQuotient quotient_;
  Buffer modulus_;  ///< its digits
};

}  // namespace pmns::detail
