#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

/// Ring operations as plain functions, for sizes at which one more call would show. They take whole
/// elements, and r may be a or b.
struct DirectKernels {
  void (*mul)(Word* r, const Word* a, const Word* b, const void* system);
  /// b is a. That keeps a square one call, where it is the same function as `mul`.
  void (*sqr)(Word* r, const Word* a, const Word* b, const void* system);
  void (*combine)(Word* r, const Word* a, const Word* b, bool subtract, const void* system);
  const void* system = nullptr;
  /// If not 0, they read only this many words of an operand, which may then start at any word.
  int operand_words = 0;
};

}  // namespace pmns::detail
