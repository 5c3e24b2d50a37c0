// Doubles that remember how they were computed. docs/internals/spectral.md, "The kernel is the one
// in the proof", says what they are for.
//
// A value is either *known*, as constants and exact digits are, or carries a *fingerprint* of the
// whole tree of roundings that led to it. Two trees have the same fingerprint if they differ only
// in ways that cannot change a rounding: the order of two operands, exact signs, and terms of zero.
#pragma once
#include <cstdint>
#include <vector>

namespace pmns::test::trace {

/// A known double is itself, so a kernel reads its real tables. Any other is a NaN that names it.
struct Real {
  double boxed;
};

Real operator+(Real a, Real b);
Real operator-(Real a);
Real operator-(Real a, Real b);
Real operator*(Real a, Real b);

/// a * b + c. If c is known and at least 2^30, it is a biased carry, and this rounds a * b as
/// theorem 2 has it. The result is then known, and the fingerprint of a * b goes on record. So it
/// is for a + c.
Real mul_add(Real a, Real b, Real c);

/// The fingerprints of all that was rounded so since the last call, sorted. Values
/// that are not known may not be used after it.
std::vector<std::uint64_t> take_roundings();

}  // namespace pmns::test::trace

/// As PMNS_PER_TARGET, for the builds of pmns_add_traced_kernels, and the addresses of them all.
#define PMNS_PER_TRACED_TARGET(Type, name) \
  namespace traced_2_16 {                  \
  extern const Type name;                  \
  }                                        \
  namespace traced_2_32 {                  \
  extern const Type name;                  \
  }                                        \
  namespace traced_4_16 {                  \
  extern const Type name;                  \
  }                                        \
  namespace traced_8_32 {                  \
  extern const Type name;                  \
  }
#define PMNS_TRACED_KERNELS(name)                                                     \
  &detail::traced_2_16::name, &detail::traced_2_32::name, &detail::traced_4_16::name, \
      &detail::traced_8_32::name
