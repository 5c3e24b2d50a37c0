// Integers as a fixed count of GMP's limbs. The forms on bytes take constant time.
#pragma once
#include <gmpxx.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace pmns::detail {

using Limbs = std::vector<mp_limb_t>;

/// The limbs of the magnitude, in place.
inline std::span<const mp_limb_t> limbs_in_place(const mpz_class& x) {
  return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())};
}

/// The low `count` limbs of the magnitude.
inline Limbs limbs_of(const mpz_class& x, std::size_t count) {
  Limbs limbs(count);
  const auto all = limbs_in_place(x);
  std::copy_n(all.begin(), std::min(count, all.size()), limbs.begin());
  return limbs;
}

inline mpz_class integer_of(std::span<const mp_limb_t> limbs) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), limbs.size(), -1, sizeof(mp_limb_t), 0, 0, limbs.data());
  return x;
}

/// From big-endian bytes.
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

/// `count` bits of x, below 64, from bit `first` on. Past its end they are zero.
inline mp_limb_t bits_at(std::span<const mp_limb_t> x, std::size_t first, std::size_t count) {
  const auto limb = [&](std::size_t i) { return i < x.size() ? x[i] : 0; };
  const std::size_t shift = first % 64;
  const mp_limb_t bits = limb(first / 64) >> shift | limb(first / 64 + 1) << 1 << (63 - shift);
  return bits & ((mp_limb_t{1} << count) - 1);
}

}  // namespace pmns::detail
