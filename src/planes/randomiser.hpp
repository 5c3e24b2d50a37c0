#pragma once
#include <cstdint>
#include <functional>
#include <vector>

#include "planes/arithmetic.hpp"

namespace pmns::detail {

/// Adds random representatives of zero to elements.
class Randomiser {
 public:
  Randomiser(const Engine& engine, const System& system, Zeros zeros);

  /// Takes magnitude 1 and gives delta + 1. Not constant time.
  void operator()(const Arithmetic& arithmetic, Word* r,
                  const std::function<std::uint64_t()>& random) const;

 private:
  [[nodiscard]] Polynomial combination(const std::vector<long>& factors) const;

  const Engine& engine_;
  Zeros zeros_;
  Polynomial external_;
  Polynomial m_;
  std::vector<Int128> basis_;  ///< Empty if the engine has it
  long spread_;
  mpz_class largest_;
};

}  // namespace pmns::detail
