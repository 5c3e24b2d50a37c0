// Stands in for src/simd/lanes.hpp, so that a kernel's own source computes on traced doubles.
// pmns_add_traced_kernels in tests/fft/CMakeLists.txt compiles one so, for each shape of register.
#pragma once
#include "simd/word.hpp"
#include "tests/fft/trace.hpp"

#define PMNS_INLINE inline
#define PMNS_LAMBDA
#define PMNS_NOINLINE
#define PMNS_UNROLL
#define PMNS_ROLLED

namespace pmns::detail::PMNS_TARGET {

inline constexpr int kLanes = PMNS_TRACED_LANES;
inline constexpr int kRegisters = PMNS_TRACED_REGISTERS;

inline constexpr bool kFusedMultiplyAdd = kLanes > 2 || kRegisters > 16;  // All but SSE2
inline constexpr bool kHasFraction = kLanes == 8;

using Words = std::int64_t __attribute__((vector_size(8 * kLanes)));
using Bits = std::uint64_t __attribute__((vector_size(8 * kLanes)));

struct Reals {
  test::trace::Real lane[kLanes];

  double operator[](int i) const { return lane[i].boxed; }
};

inline constexpr double kRounder = 0x1.8p52;
inline constexpr std::int64_t kRounderBits = 0x4338000000000000;

template <class Lanes>
Lanes load(const void* from) {
  Lanes x;
  __builtin_memcpy(&x, from, sizeof x);
  return x;
}

template <class Lanes>
void store(void* to, Lanes x) {
  __builtin_memcpy(to, &x, sizeof x);
}

/// Only a known double has its true bits. Any other gives a wrong result, which the test sees.
template <class To, class From>
To as(From x) {
  return load<To>(&x);
}

template <class Lanes>
Lanes held(Lanes x) {
  return x;
}

template <class Lane>
Reals each_lane(Lane lane) {
  Reals x;
  for (int i = 0; i < kLanes; ++i) x.lane[i] = lane(i);
  return x;
}

inline Words splat(Word x) { return x + Words{}; }
inline Reals splat(double x) {
  return each_lane([&](int) { return test::trace::Real{x}; });
}
inline Reals small_to_reals(Words x) {
  return each_lane([&](int i) { return test::trace::Real{static_cast<double>(x[i])}; });
}

inline Reals operator-(Reals a) {
  return each_lane([&](int i) { return -a.lane[i]; });
}
inline Reals operator+(Reals a, Reals b) {
  return each_lane([&](int i) { return a.lane[i] + b.lane[i]; });
}
inline Reals operator*(Reals a, Reals b) {
  return each_lane([&](int i) { return a.lane[i] * b.lane[i]; });
}
inline Reals operator-(Reals a, Reals b) { return a + -b; }
inline void operator+=(Reals& a, Reals b) { a = a + b; }
inline Reals operator+(Reals a, double b) { return a + splat(b); }
inline Reals operator-(Reals a, double b) { return a - splat(b); }
inline Reals operator*(Reals a, double b) { return a * splat(b); }

inline Reals mul_add(Reals a, Reals b, Reals c) {
  return each_lane([&](int i) { return mul_add(a.lane[i], b.lane[i], c.lane[i]); });
}
inline Reals mul_sub(Reals a, Reals b, Reals c) { return mul_add(-a, b, c); }

inline Reals fraction(Reals x) {
  return each_lane([&](int i) { return test::trace::Real{__builtin_remainder(x[i], 1)}; });
}

inline void deal_pairs(Reals& x, Reals& y) {
  const Reals both[2] = {x, y};
  const auto from = [&](int at) { return both[at / kLanes % 2].lane[at % kLanes]; };
  x = each_lane([&](int i) { return from(i / 2 * 4 + i % 2); });
  y = each_lane([&](int i) { return from(i / 2 * 4 + i % 2 + 2); });
}

template <int Distance>
void swap_lanes(Reals& x, Reals& y) {
  const Reals low =
      each_lane([&](int i) { return (i & Distance) != 0 ? y.lane[i - Distance] : x.lane[i]; });
  y = each_lane([&](int i) { return (i & Distance) != 0 ? y.lane[i] : x.lane[i + Distance]; });
  x = low;
}

// A float cannot hold a fingerprint. Only known doubles are narrowed.
using HalfReals = float __attribute__((vector_size(4 * kLanes)));
inline HalfReals narrowed(Reals x) {
  HalfReals half{};
  for (int i = 0; i < kLanes; ++i) half[i] = static_cast<float>(x[i]);
  return half;
}
inline Reals widen(HalfReals x) {
  return each_lane([&](int i) { return test::trace::Real{x[i]}; });
}

template <int Shift>
Words shifted_back(Words low, Words high) {
  const Words both[2] = {low, high};
  return load<Words>(reinterpret_cast<const Word*>(both) + kLanes - Shift);
}

}  // namespace pmns::detail::PMNS_TARGET
