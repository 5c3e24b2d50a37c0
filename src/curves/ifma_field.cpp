// Eight elements at once, in digits of 52 bits that are always carried. An element of magnitude M
// is in [0, 2Mp]. A product is below (4 * budget * p / R + 1) p, so R must be 4 * budget * p.
#include "curves/formulas.hpp"
#include "curves/lane_records.hpp"
#include "integer/lanes/montgomery.hpp"
#include "simd/ifma.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

using curves::Context;

struct IfmaField {
  using Unit = Octet;
  static constexpr int kWidth = kOctet;
  static constexpr int kCapacity = curves::kMaxIfmaDigits;
  static constexpr int kExactBudget = curves::kWeierstrassBudget;

  static int size(const Context& c) { return c.size; }

  PMNS_NOINLINE static void add(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    Octet carry = octet_of(0);
    for (int i = 0, count = c.size; i < count; ++i) {
      const Octet sum = a[i] + b[i] + carry;
      r[i] = sum & octet_of(kMask52);
      carry = sum >> 52;
    }
  }

  // a + 2Bp + (R - 1 - b) + 1, modulo R.
  template <int B>
  PMNS_NOINLINE static void sub(const Context& c, Octet* r, const Octet* a, const Octet* b) {
    const auto* p =
        reinterpret_cast<const Octet*>(static_cast<const LaneSystem*>(c.ring.system)->modulus);
    const Octet mask = octet_of(kMask52);
    Octet carry = octet_of(1);
    for (int i = 0, count = c.size; i < count; ++i) {
      Octet sum = a[i] + (mask - b[i]);
      PMNS_UNROLL
      for (int k = 0; B >> k != 0; ++k) {
        if ((B >> k & 1) != 0) sum = sum + (p[i] << (k + 1));
      }
      pin(sum);  // Only the last addition waits for the carry.
      sum = sum + carry;
      r[i] = sum & mask;
      carry = sum >> 52;
    }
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

const curves::Kernels kCurveIfmaKernels = curves::kKernelsOf<IfmaField>;

}  // namespace pmns::detail::PMNS_TARGET
