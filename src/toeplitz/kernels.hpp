// What the word methods hand to their kernels.
#pragma once
#include "parallel/job.hpp"

namespace pmns::detail {

inline constexpr int kMaxSplits = 3;

/// How a square Toeplitz product of `size` is computed: split ways[0] ways, then ways[1], ...
struct Plan {
  int size;
  int depth;
  int ways[kMaxSplits];
};

/// A product of order n, padded to `blocks` by `blocks` squares. Part i owns column block i.
struct Geometry {
  Plan plan;
  int blocks;
  bool six_way;  ///< A * B is split 3 ways first, and part i takes sub-product i.
};

/// X^from = ... + factor * X^to + ... (mod E)
struct FoldTerm {
  int from;
  int to;
  Word factor;
};

struct WordSystem {
  int n;
  int stride;        ///< of an element: n, padded for both geometries
  Geometry alone;    ///< for one thread
  Geometry divided;  ///< for the field's threads
  Word lambda;       ///< E = X^n - lambda. Zero for any other E, which `folds` then describes.
  const FoldTerm* folds;
  int fold_count;
  bool dense;           ///< The matrices are packed by `pack_row`, and not by `prepare`.
  const Word* inverse;  ///< -G^-1 or -M^-1 (mod phi)
  const Word* basis;    ///< G or M
  const Word* mask;     ///< All ones below n, then zeros
  /// Job::shared holds `shared_words` of scratch for all the parts, and then part 0's `own_words`.
  int shared_words;
  int own_words;
  Word* worker_scratch;  ///< That of the other parts. A field divides only one job at a time.
};

/// A multiplication, and how it packs a basis and its inverse.
struct Packing {
  void (*multiply)(const Job& job, const Part& part);
  /// Of an entry. The tables start as zeros, with room for kSpareRows more than n.
  int inverse_bytes;
  int basis_bytes;
  /// Takes the rows in order.
  void (*pack_row)(Word* inverse, Word* basis, const Word* inverse_row, const Word* basis_row,
                   int row, const WordSystem& system);
};

inline constexpr int kSpareRows = 4;

struct WordKernels {
  int operand_planes;  ///< of a prepared matrix
  int most_planes;     ///< of any operand or sum
  int shared_planes;   ///< of scratch for all the parts, each a stride long
  int own_planes;      ///< of each part's scratch, beside what its splits take
  Packing general;
  Packing streamed;  ///< A faster one for a basis and X^n - lambda, if `multiply` is not null.
  /// Faster still, on the tables of `general`, for one thread, X^n - lambda and no splits. Null if
  /// n is too large for it. `rounds`: see WordWidth::rounding_suffices.
  decltype(Job::run) (*short_multiplier)(int n, bool rounds);
  /// The Toeplitz matrix of b: planes of 2 strides for X^n - lambda, and of 3 for any other E.
  void (*prepare)(Word* matrix, const Word* b, const WordSystem& system);
};

}  // namespace pmns::detail
