// The formulas, compiled for one way of laying out elements: a table of functions on words. Kernel
// sources include this, so it has only plain data.
#pragma once
#include "backend/direct.hpp"
#include "simd/word.hpp"

namespace pmns::detail::curves {

/// The values of the coefficient a, or of a quartic's d, that have shorter formulas.
enum class Shape { general, zero, one, minus_one, minus_three };

/// The elements that the formulas read. Each form uses its own.
enum Constant { kZero, kOne, kA, kTwoA, kThreeB, kAPlusOne, kD, kTwoD, kHalf, kConstants };

/// An element is `size` units. A unit is a word, or a vector with a word for each lane.
struct Context {
  DirectKernels ring;  ///< the back end's
  int size;
  const Word* constants;
  Shape shape;
};

/// A bit for each lane. No function branches on one.
using LaneMask = std::uint64_t;

/// A *point* is projective, and begins with X, Y and Z. A *base* is an affine point as add_base
/// likes it. A *chain* is as large as a point, and takes cheaper formulas that can fail: a failure
/// leaves Z = 0 at its end.
struct Formulas {
  int point_elements;
  int base_elements;
  void (*make_base)(const Context&, Word* base, const Word* x, const Word* y);
  void (*negate_base)(const Context&, Word* base, LaneMask);
  void (*negate)(const Context&, Word* point, LaneMask);
  /// Both are unified: they also double, and take the neutral point. `other` may be `point`.
  void (*add)(const Context&, Word* point, const Word* other);
  void (*add_base)(const Context&, Word* point, const Word* base);
  /// Doubles count >= 1 times. In the Weierstrass form, the point may not be neutral.
  void (*twice)(const Context&, Word* point, int count);
  void (*chain_start)(const Context&, Word* chain, const Word* base);
  void (*chain_twice)(const Context&, Word* chain, int count);
  void (*chain_add)(const Context&, Word* chain, const Word* base);
  void (*chain_end)(const Context&, Word* chain);  ///< makes it a point
};

/// curves/ladder.hpp says what the state holds.
struct LadderFormulas {
  void (*start)(const Context&, Word* state, const Word* base);
  void (*step)(const Context&, Word* state);
  void (*end)(const Context&, Word* point, const Word* state, const Word* base);
};
inline constexpr int kLadderElements = 6;

/// A *record* is the elements of one lane, packed. It is read and written in multiples of `lanes`
/// words. With one lane, a record is the elements themselves.
struct Kernels {
  int lanes;
  void (*gather)(const Context&, Word* to, const Word* const* records, int elements);
  void (*scatter)(const Context&, Word* const* records, const Word* from, int elements);
  void (*broadcast)(const Context&, Word* to, const Word* record, int elements);
  decltype(DirectKernels::mul) product;  ///< If set, it serves in place of the back end's.
  Formulas forms[3];                     ///< by CurveForm
  LadderFormulas ladder;
};

/// The largest product of two operands' magnitudes in the formulas of each form. A quartic has the
/// first.
inline constexpr int kWeierstrassBudget = 36;
inline constexpr int kEdwardsBudget = 8;
/// The largest magnitude of any operand, and of one that is subtracted.
inline constexpr int kMaxMagnitude = 8;
inline constexpr int kMaxSubtracted = 4;

/// The most words in the record of one element.
inline constexpr int kMaxRecordWords = 16;
/// The most digits on IFMA, and the counts of them that doubles have products for.
inline constexpr int kMaxIfmaDigits = 12;
inline constexpr int kDoubleSizes[] = {12, 16, 18, 24};

}  // namespace pmns::detail::curves

namespace pmns::detail {
PMNS_PER_IFMA_TARGET(curves::Kernels, kCurveIfmaKernels)
PMNS_PER_TARGET(curves::Kernels, kCurveDoubleKernels)
}  // namespace pmns::detail
