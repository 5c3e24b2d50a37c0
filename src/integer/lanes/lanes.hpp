// Integer Montgomery with an operand and an odd modulus in each lane of a vector. It is no PMNS.
#pragma once
#include "backend/backend.hpp"
#include "integer/lanes/kernels.hpp"

namespace pmns::detail {

/// The limit of the bounds in docs/internals/integer.md. One operand at a time is faster long
/// before.
inline constexpr int kMaxLaneBits = 5600;

const LaneKernels& lane_kernels(const Features& features);

/// How numbers are cut up.
struct LaneShape {
  [[nodiscard]] int digits() const { return blocks * tile->block; }
  /// Whether every column stays exact.
  [[nodiscard]] bool is_exact() const;

  const LaneKernels& kernels;
  const LaneTile* tile = nullptr;
  int blocks = 0;
  int digit_bits = 0;
};

/// The fewest digits, in the widest blocks that give as few, for which R is four times a modulus of
/// that many bits, or on doubles its multiple.
LaneShape lane_shape(const LaneKernels& kernels, int bits);

/// On doubles a modulus n gives way to n times this, which is -1 modulo 2^digit_bits.
std::int64_t lane_factor(mp_limb_t low_limb_of_n, int digit_bits);

/// Takes at most kernels.lanes moduli. On doubles, its callers must hold a DefaultRounding.
std::unique_ptr<Backend> lane_backend(const LaneShape& shape, PerLane moduli,
                                      const Features& features);

/// The same in the least shape, on the fastest kernels.
std::unique_ptr<Backend> lane_backend(PerLane moduli, const Features& features);

}  // namespace pmns::detail
