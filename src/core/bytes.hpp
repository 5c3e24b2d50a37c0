// Big-endian bytes to and from limbs, in constant time.
#pragma once
#include <cstdint>
#include <span>

#include "core/conversion.hpp"

namespace pmns::detail {

inline Limbs limbs_of(std::span<const std::uint8_t> bytes) {
  Limbs limbs((bytes.size() + 7) / 8);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    limbs[i / 8] |= mp_limb_t{bytes[bytes.size() - 1 - i]} << (8 * (i % 8));
  }
  return limbs;
}

inline void write_bytes(std::span<std::uint8_t> bytes, const Limbs& limbs) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[bytes.size() - 1 - i] = static_cast<std::uint8_t>(limbs[i / 8] >> (8 * (i % 8)));
  }
}

}  // namespace pmns::detail
