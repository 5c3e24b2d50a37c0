// Integers as a fixed count of GMP's limbs. All of it takes constant time, but for the
// counts of limbs.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "support/secrets.hpp"

namespace pmns::detail {

using Limbs = WipedVector<mp_limb_t>;
using Bytes = WipedVector<std::uint8_t>;
using LimbSpan = std::span<const mp_limb_t>;

/// The limbs of the magnitude, in place.
inline LimbSpan limbs_in_place(const mpz_class& x) {
  return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())};
}

/// The low `count` limbs of the magnitude.
inline Limbs limbs_of(const mpz_class& x, std::size_t count) {
  Limbs limbs(count);
  const auto all = limbs_in_place(x);
  std::copy_n(all.begin(), std::min(count, all.size()), limbs.begin());
  return limbs;
}

inline Limbs limbs_of(LimbSpan x) { return {x.begin(), x.end()}; }

inline std::vector<LimbSpan> spans_of(const std::vector<Limbs>& x) { return {x.begin(), x.end()}; }

mpz_class integer_of(LimbSpan limbs);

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
inline mp_limb_t bits_at(LimbSpan x, std::size_t first, std::size_t count) {
  const auto limb = [&](std::size_t i) { return i < x.size() ? x[i] : 0; };
  const std::size_t shift = first % 64;
  const mp_limb_t bits = limb(first / 64) >> shift | limb(first / 64 + 1) << 1 << (63 - shift);
  return bits & ((mp_limb_t{1} << count) - 1);
}

/// The top limb is not zero. Its length in bits shows.
inline int bit_length(LimbSpan x) {
  return static_cast<int>(64 * x.size()) - std::countl_zero(x.back());
}

/// As bits_at, for any count.
Limbs slice(LimbSpan x, std::size_t first, std::size_t count);

Limbs limbs_of_power_of_two(std::size_t exponent);

/// The shorter is padded with zeros.
Mask equal_mask(LimbSpan a, LimbSpan b);
inline Mask zero_mask(LimbSpan x) { return equal_mask(x, {}); }

/// In as many limbs as the two have together. Neither is empty.
Limbs product(LimbSpan a, LimbSpan b);

/// x += y, modulo the length of x.
void add_to(Limbs& x, LimbSpan y);

/// x = -x mod n if the mask is set, for an x below n and of as many limbs.
void negate_modulo(Limbs& x, LimbSpan n, Mask negate);

/// From the operating system.
Limbs random_limbs(std::size_t count);

}  // namespace pmns::detail
