// Eight lanes of 52-bit digits. A source that uses them is compiled for the target `ifma`, and for
// `emulated`, where plain integers do the same so that any CPU can test it.
#pragma once
#include "simd/lanes.hpp"

namespace pmns::detail::PMNS_TARGET {

inline constexpr int kOctet = 8;
inline constexpr std::uint64_t kMask52 = (std::uint64_t{1} << 52) - 1;

#if defined(__AVX512IFMA__)

using Octet = Bits;

PMNS_INLINE Octet octet_of(std::uint64_t x) { return x + Octet{}; }

/// sum plus the low, or the high, 52 bits of the products of the lanes' low 52 bits.
PMNS_INLINE Octet add_low(Octet sum, Octet a, Octet b) {
  return as<Octet>(_mm512_madd52lo_epu64(as<__m512i>(sum), as<__m512i>(a), as<__m512i>(b)));
}
PMNS_INLINE Octet add_high(Octet sum, Octet a, Octet b) {
  return as<Octet>(_mm512_madd52hi_epu64(as<__m512i>(sum), as<__m512i>(a), as<__m512i>(b)));
}

/// The eight lanes from lane First of `low` on, which `high` follows.
template <int First>
PMNS_INLINE Octet window(Octet low, Octet high) {
  return as<Octet>(shifted_back<kOctet - First>(as<Words>(low), as<Words>(high)));
}

/// A bit for each lane of x that is above `limit`.
PMNS_INLINE std::uint64_t lanes_above(Octet x, Octet limit) {
  return _mm512_cmpgt_epu64_mask(as<__m512i>(x), as<__m512i>(limit));
}

/// x, plus y in the lanes whose bits are set.
PMNS_INLINE Octet add_where(std::uint64_t lanes, Octet x, Octet y) {
  return as<Octet>(_mm512_mask_add_epi64(as<__m512i>(x), static_cast<__mmask8>(lanes),
                                         as<__m512i>(x), as<__m512i>(y)));
}

#else

struct Octet {
  std::uint64_t lane[kOctet];

  std::uint64_t operator[](int i) const { return lane[i]; }
};

template <class Lane>
PMNS_INLINE Octet each_lane(Lane lane) {
  Octet r;
  PMNS_ROLLED
  for (int i = 0; i < kOctet; ++i) r.lane[i] = lane(i);
  return r;
}

// Speed is of no use here, and calls keep an unrolled kernel quick to compile.
#define PMNS_PLAIN inline PMNS_NOINLINE

PMNS_PLAIN Octet octet_of(std::uint64_t x) {
  return each_lane([&](int) { return x; });
}
PMNS_PLAIN Octet operator+(const Octet& a, const Octet& b) {
  return each_lane([&](int i) { return a[i] + b[i]; });
}
PMNS_PLAIN Octet operator-(const Octet& a, const Octet& b) {
  return each_lane([&](int i) { return a[i] - b[i]; });
}
PMNS_PLAIN Octet operator&(const Octet& a, const Octet& b) {
  return each_lane([&](int i) { return a[i] & b[i]; });
}
PMNS_PLAIN Octet operator|(const Octet& a, const Octet& b) {
  return each_lane([&](int i) { return a[i] | b[i]; });
}
PMNS_PLAIN Octet operator>>(const Octet& a, int bits) {
  return each_lane([&](int i) { return a[i] >> bits; });
}

PMNS_PLAIN Octet add_low(const Octet& sum, const Octet& a, const Octet& b) {
  return each_lane([&](int i) { return sum[i] + (a[i] * b[i] & kMask52); });
}
PMNS_PLAIN Octet add_high(const Octet& sum, const Octet& a, const Octet& b) {
  __extension__ using Wide = unsigned __int128;
  return each_lane([&](int i) {
    return sum[i] + static_cast<std::uint64_t>(Wide{a[i] & kMask52} * (b[i] & kMask52) >> 52);
  });
}

template <int First>
PMNS_PLAIN Octet window(const Octet& low, const Octet& high) {
  return each_lane(
      [&](int i) { return First + i < kOctet ? low[First + i] : high[First + i - kOctet]; });
}

PMNS_PLAIN std::uint64_t lanes_above(const Octet& x, const Octet& limit) {
  std::uint64_t lanes = 0;
  for (int i = 0; i < kOctet; ++i) lanes |= std::uint64_t{x[i] > limit[i]} << i;
  return lanes;
}

PMNS_PLAIN Octet add_where(std::uint64_t lanes, const Octet& x, const Octet& y) {
  return each_lane([&](int i) { return x[i] + (y[i] & -(lanes >> i & 1)); });
}

#endif

}  // namespace pmns::detail::PMNS_TARGET
