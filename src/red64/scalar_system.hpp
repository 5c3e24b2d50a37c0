// The constants of red64/scalar.hpp. For set-up only: a kernel source must not include this.
#pragma once
#include <cassert>

#include "math/lattice.hpp"
#include "red64/scalar.hpp"

namespace pmns::detail {

inline constexpr int kMaxScaledDegree = (1 << kScaleBits) - 1;

/// The conditions of "High words" in docs/internals/bounds.md.
inline bool can_be_scaled(const System& system) {
  return degree(system.external) <= kMaxScaledDegree && system.rho <= power_of_two(62 - kScaleBits);
}

/// The system is a verified one of red64 or toeplitz, with E = X^N - lambda.
template <int N, bool Scaled = false>
ScalarSystem<N, Scaled> make_scalar_system(const System& source) {
  assert(degree(source.external) == N && (!Scaled || can_be_scaled(source)));
  const Matrix rows =
      zeros_of(source, source.method == Method::red64 ? Zeros::basis : Zeros::rotations);
  const auto inverse = negated_inverse(rows);
  ScalarSystem<N, Scaled> system{};
  system.lambda = -source.external[0].get_si();
  for (std::size_t i = 0; i < index(N); ++i) {
    for (std::size_t j = 0; j < index(N); ++j) {
      system.inverse[j][i] = static_cast<std::uint64_t>(inverse[i][j]);
      system.basis[j][i] = rows[i][j].get_si() * (Scaled ? 1 << kScaleBits : 1);
    }
  }
  return system;
}

}  // namespace pmns::detail
