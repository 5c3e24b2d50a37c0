// The kernels of the residue method. docs/internals/residue.md has the algorithm and its bounds.
//
// Every lane of an operand is within Lemmas::stored, and so is every lane of a result. A
// destination may be any operand. Kernels in doubles need rounding to nearest.
#pragma once
#include "residue/layout.hpp"
#include "simd/word.hpp"

namespace pmns::detail::residue {

enum class Task {
  product,   ///< r = a * b / phi
  prepared,  ///< The same for a b from `prepare`
  terms      ///< The terms of the coefficients of -a * b / M: n for each prime of the first base
};

struct Product {
  Word* r;
  const Word* a;
  const Word* b;
  const Word* tables;
};

struct SizedKernel {
  const Order* order;
  Offsets offsets;
  void (*multiply)(Word* r, const Word* a, const Word* b, const Word* tables, Task task);
  /// Two independent products, step by step together. Null where one alone keeps the ports busy.
  void (*multiply_pair)(const Product& x, const Product& y, Task task);
};

/// The tables of all the primes, end to end.
struct Primes {
  const Word* tables;
  Size size;
  Offsets offsets;
};

struct Kernels {
  Number number;
  SizedKernel sized[kSizeCount];
  /// Multiplies the first base's half of b by -1 / M.
  void (*prepare)(Word* r, const Word* b, const Primes& primes);
  /// r = a + b, or a - b. Its lanes are within Lemmas::combined.
  void (*combine)(Word* r, const Word* a, const Word* b, bool subtract, const Primes& primes);
  /// sum += each a[i] * b[i] / R, lane by lane. Its lanes are within Lemmas::combined.
  void (*accumulate)(Word* sum, const Word* const* a, const Word* const* b, int count,
                     const Primes& primes);
  /// r = the sum of digit i times row i, where a row is a result of `combine`. The table has the
  /// first line of every row, then the second, and so on. `pieces` has the first piece of every
  /// digit, then the second, with one for each prime of a base.
  void (*spread)(Word* r, const Word* pieces, const Word* table, int rows, const Primes& primes);
  /// r = the sum of term i times row i, for at most 512 rows in the same layout. A row has `digits`
  /// digits, a multiple of kLine. The sum has one more, and no carries: each is below 2^62.
  void (*evaluate)(Word* r, const Word* terms, const Word* table, int rows, int digits);
};

}  // namespace pmns::detail::residue

namespace pmns::detail {

PMNS_PER_IFMA_TARGET(residue::Kernels, kIntegerResidueKernels)
/// Null where the target has no fused multiply-add.
using RealResidueKernels = const residue::Kernels*;
PMNS_PER_TARGET(RealResidueKernels, kRealResidueKernels)

}  // namespace pmns::detail
