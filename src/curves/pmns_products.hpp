// The unrolled products of red64/scalar.hpp, out of line and for an n that is chosen at run time.
#pragma once
#include <memory>
#include <pmns/parameters.hpp>

#include "red64/scalar.hpp"
#include "simd/word.hpp"

namespace pmns::detail::curves {

inline constexpr int kMinScalarDegree = 2;

struct PmnsProducts {
  std::shared_ptr<const void> system;
  void (*mul)(const void* system, Word* r, const Word* a, const Word* b);
  void (*sqr)(const void* system, Word* r, const Word* a);
};

/// The system is one that make_scalar_system takes.
PmnsProducts pmns_products(const System& system);

}  // namespace pmns::detail::curves
