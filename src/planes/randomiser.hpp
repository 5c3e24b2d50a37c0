#pragma once
#include <vector>

#include "planes/method.hpp"

namespace pmns::detail {

/// Adds random representatives of zero to elements.
class Randomiser {
 public:
  /// An engine may hold the basis, which then needs no second copy.
  Randomiser(const Engine* engine, const System& system, Zeros zeros);

  /// Takes magnitude 1 and gives delta + 1. Not constant time.
  Polynomial operator()(const Polynomial& start, const Representatives::Random& random) const;

 private:
  [[nodiscard]] Polynomial combination(const std::vector<long>& factors) const;

  const Engine* engine_;
  Zeros zeros_;
  Polynomial external_;
  Wiped<Polynomial> m_;
  WipedVector<Int128> basis_;  ///< Empty if the engine has it
  long spread_;
  mpz_class largest_;
};

}  // namespace pmns::detail
