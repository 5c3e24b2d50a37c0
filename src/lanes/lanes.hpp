// Several powers at once: one base, one exponent and one odd modulus in each vector lane. It is no
// PMNS.
#pragma once
#include <span>
#include <vector>

#include "lanes/kernels.hpp"
#include "simd/features.hpp"
#include "support/limbs.hpp"

namespace pmns::detail {

/// The limit of the bounds in docs/integer-methods.md. One operand at a time is faster long before.
inline constexpr int kMaxLaneBits = 5600;

const LaneKernels& lane_kernels(const Features& features);

/// How moduli of up to `bits` bits are cut up.
struct LaneShape {
  LaneShape(const LaneKernels& kernels, int bits);

  [[nodiscard]] int digits() const { return blocks * tile->block; }
  /// Whether every column stays exact, and R is large enough.
  [[nodiscard]] bool is_exact(int bits) const;

  bool doubles;
  const LaneTile* tile = nullptr;
  int blocks = 0;
  int digit_bits = 0;
};

struct LanePower {
  Limbs base;  ///< of any length
  std::span<const mp_limb_t> exponent;
  const mpz_class* modulus;  ///< odd, and taken without its sign
};

/// Takes at most kernels.lanes powers, and gives each in as many limbs as its modulus has. Only
/// lengths show in the time.
std::vector<Limbs> lane_powers(const LaneKernels& kernels, std::span<const LanePower> powers);

}  // namespace pmns::detail
