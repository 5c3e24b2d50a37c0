// Word-by-word Montgomery multiplication in radix 2^52 on AVX-512 IFMA.
#pragma once
#include <cstddef>
#include <cstdint>
#include <pmns/parameters.hpp>

namespace pmns::bench::ifma {

inline constexpr std::size_t kDigitBits = 52;
inline constexpr std::uint64_t kDigitMask = (std::uint64_t{1} << kDigitBits) - 1;
inline constexpr std::size_t kLanes = 8;

/// The digits for R = 2^(52 * digits) >= 4p, which keeps every product below 2p unsubtracted.
constexpr std::size_t digits_for(std::size_t bits) { return (bits + 1) / kDigitBits + 1; }
constexpr std::size_t vectors_for(std::size_t digits) { return (digits + kLanes - 1) / kLanes; }

/// Every array is aligned to 64 bytes and padded with zeros to whole vectors.
struct Modulus {
  const std::uint64_t* p;
  std::uint64_t negated_inverse;
  std::size_t digits;
};

/// r = a * b / R modulo p. Needs a, b < 2p; gives r < 2p. r may be a or b.
using Kernel = void (*)(std::uint64_t* r, const std::uint64_t* a, const std::uint64_t* b,
                        const Modulus& modulus);

/// The kernel for this many digits, or null on a CPU without IFMA.
Kernel kernel_for(std::size_t digits);

}  // namespace pmns::bench::ifma
