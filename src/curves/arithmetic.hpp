// Which back end does a curve's work, and the formulas that were compiled for its elements.
#pragma once
#include <pmns/curves.hpp>

#include "backend/backend.hpp"
#include "curves/kernels.hpp"

namespace pmns::detail::curves {

struct Arithmetic {
  std::shared_ptr<const Backend> backend;
  const Kernels* kernels;
  int size;  ///< as in Context
  int record_words;
  std::string name;
};

/// An Error says what is wrong with a system that the formulas cannot use.
Arithmetic pmns_arithmetic(const Parameters& parameters, const Features& features);

/// For any odd prime of at most kMaxCurveBits.
Arithmetic limbs_arithmetic(const mpz_class& p, const Features& features);

/// The field of the buckets. `none` is that of single points.
enum class LaneKind { none, doubles, ifma };

/// The fastest for this CPU. docs/performance.md has the figures.
inline LaneKind fastest_lanes(const Features& features) {
  return features.ifma ? LaneKind::ifma : features.avx2 ? LaneKind::doubles : LaneKind::none;
}

/// Empty for `none`, or if p is too large. A CPU without IFMA emulates it, for tests.
std::optional<Arithmetic> lane_arithmetic(const mpz_class& p, CurveForm form,
                                          const Features& features, LaneKind kind);

}  // namespace pmns::detail::curves
