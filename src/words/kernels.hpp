// What the word methods hand to their kernels.
#pragma once
#include "parallel/job.hpp"
#include "words/geometry.hpp"

namespace pmns::detail {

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

struct WordKernels {
  int operand_planes;  ///< of a prepared matrix
  int most_planes;     ///< of any operand or sum
  int shared_planes;   ///< of scratch for all the parts, each a stride long
  int own_planes;      ///< of each part's scratch, beside what its splits take
  int inverse_bytes;   ///< of a dense matrix's entry
  int basis_bytes;
  void (*multiply)(const Job& job, const Part& part);
  /// A faster one for one thread, X^n - lambda and no splits. Null if n is too large for it.
  decltype(Job::run) (*short_multiplier)(int n);
  /// The Toeplitz matrix of b: planes of 2 strides for X^n - lambda, and of 3 for any other E.
  void (*prepare)(Word* matrix, const Word* b, const WordSystem& system);
  void (*pack_row)(Word* inverse, Word* basis, const Word* inverse_row, const Word* basis_row,
                   int row, const WordSystem& system);
};

}  // namespace pmns::detail
