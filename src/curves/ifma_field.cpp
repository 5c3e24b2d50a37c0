// Eight elements at once, in digits of 52 bits that are always carried. An element of magnitude M
// is in [0, 2Mp]. A product is below (4 * budget * p / R + 1) p, so R must be 4 * budget * p.
#include "curves/lane_kernels.hpp"
#include "curves/lane_records.hpp"
#include "curves/tables.hpp"
#include "simd/ifma.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

using curves::Context;
using curves::IfmaModulus;
using curves::kIfmaBits;

template <int Size>
PMNS_NOINLINE void multiply(const IfmaModulus& p, Octet* r, const Octet* a, const Octet* b) {
  const Octet zero = octet_of(0);
  const Octet mask = octet_of(kMask52);
  Octet sum[Size];
  PMNS_UNROLL
  for (int j = 0; j < Size; ++j) sum[j] = zero;
  PMNS_ROLLED
  for (int i = 0; i < Size; ++i) {
    const Octet digit = a[i];
    const Octet low = add_low(sum[0], digit, b[0]);
    const Octet q = add_low(zero, low, octet_of(p.inverse));
    PMNS_UNROLL
    for (int j = 0; j < Size; ++j) {
      Octet column = add_high(j + 1 < Size ? sum[j + 1] : zero, digit, b[j]);
      if (j + 1 < Size) column = add_low(column, digit, b[j + 1]);
      // Adding q * p rounds the lowest column up to a multiple of 2^52.
      if (j == 0) column = column + ((low + mask) >> kIfmaBits);
      column = add_high(column, q, octet_of(p.digits[j]));
      sum[j] = j + 1 < Size ? add_low(column, q, octet_of(p.digits[j + 1])) : column;
    }
  }
  PMNS_UNROLL
  for (int j = 0; j < Size; ++j) {
    if (j + 1 < Size) sum[j + 1] = sum[j + 1] + (sum[j] >> kIfmaBits);
    r[j] = sum[j] & mask;
  }
}

template <int Choice = 0>
PMNS_INLINE void multiply_any(const Context& c, Octet* r, const Octet* a, const Octet* b) {
  constexpr int kSize = curves::kIfmaSizes[Choice];
  if constexpr (kSize < curves::kMaxIfmaSize) {
    if (c.size != kSize) return multiply_any<Choice + 1>(c, r, a, b);
  }
  multiply<kSize>(*static_cast<const IfmaModulus*>(c.modulus), r, a, b);
}

struct IfmaField {
  using Unit = Octet;
  static constexpr int kWidth = kOctet;
  static constexpr int kCapacity = curves::kMaxIfmaSize;

  static int size(const Context& c) { return c.size; }

  PMNS_NOINLINE static void product(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    multiply_any(c, r, a, b);
  }
  template <int A, int B>
  static void mul(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    product(c, r, a, b);
  }
  template <int A>
  static void sqr(const Context& c, Octet* r, const Octet* a) {
    product(c, r, a, a);
  }

  PMNS_NOINLINE static void add(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    Octet carry = octet_of(0);
    for (int i = 0, count = c.size; i < count; ++i) {
      const Octet sum = a[i] + b[i] + carry;
      r[i] = sum & octet_of(kMask52);
      carry = sum >> kIfmaBits;
    }
  }

  // a + multiple + (R - 1 - b) + 1, modulo R.
  PMNS_NOINLINE static void subtract(const Context& c, Octet* r, const Octet* a, const Octet* b,
                                     int magnitude) {
    const std::uint64_t* multiple =
        static_cast<const IfmaModulus*>(c.modulus)->multiples[magnitude];
    const Octet mask = octet_of(kMask52);
    Octet carry = octet_of(1);
    for (int i = 0, count = c.size; i < count; ++i) {
      const Octet sum = a[i] + octet_of(multiple[i]) + (mask - b[i]) + carry;
      r[i] = sum & mask;
      carry = sum >> kIfmaBits;
    }
  }
  template <int B>
  static void sub(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    subtract(c, r, a, b, B);
  }

  static void copy_where(const Context& c, Octet* r, const Octet* a, curves::LaneMask lanes) {
    for (int i = 0, count = c.size; i < count; ++i) r[i] = add_where(lanes, r[i], a[i] - r[i]);
  }

  static void broadcast(const Context& c, Word* to, const Word* record, int elements) {
    for (int i = 0, count = elements * c.size; i < count; ++i) {
      store(to + i * kOctet, octet_of(static_cast<std::uint64_t>(record[i])));
    }
  }
  static void gather(const Context& c, Word* to, const Word* const* records, int elements) {
    gather_words<kOctet>(to, records, elements * c.size);
  }
  static void scatter(const Context& c, Word* const* records, const Word* from, int elements) {
    scatter_words<kOctet>(records, from, elements * c.size);
  }
};

}  // namespace

const curves::Kernels kCurveIfmaKernels = curves::kernels_of<IfmaField>();

}  // namespace pmns::detail::PMNS_TARGET
