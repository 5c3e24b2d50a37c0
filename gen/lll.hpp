// Lattice reduction in doubles. Every target rounds alike, so a seed gives one basis on any CPU.
#pragma once
#include "simd/word.hpp"

namespace pmns::detail {

struct LllProblem {
  int n;
  int stride;         ///< of both matrices: a multiple of kLine, with zeros past n
  double* rows;       ///< The basis. It is destroyed.
  double* transform;  ///< Starts as the identity and ends as the change of basis.
  bool deep;          ///< Also insert rows further up when that lowers the potential (PotLLL).
  long budget;        ///< of steps
};

struct LllKernel {
  /// Returns false if the budget ran out. The transform is the one reached so far.
  bool (*reduce)(const LllProblem& problem);
};

PMNS_PER_TARGET(LllKernel, kLllKernel)

}  // namespace pmns::detail
