#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// Kernels that are called with no Job, since they need no threads, scratch space or floating
/// point. They take whole elements, and r may be a or b.
struct DirectKernels {
  void (*mul)(Word* r, const Word* a, const Word* b, const void* system);
  /// b is a. That keeps a square one call, where it is the same function as `mul`.
  void (*sqr)(Word* r, const Word* a, const Word* b, const void* system);
  void (*combine)(Word* r, const Word* a, const Word* b, bool subtract);
};

}  // namespace pmns::detail
