// One element in each lane of doubles, in balanced digits of 24 bits. Nothing is ever rounded. An
// element of magnitude M is at most M |m| in size, with digits of at most M (2^23 + 64). A product
// is at most (budget * |m| / R + 0.51) |m|, so R must be (2 * budget + 1) |m|. A record has two
// digits in each double.
#include "curves/formulas.hpp"
#include "curves/lane_records.hpp"
#include "integer/lanes/kernels.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

using curves::Context;

constexpr double kRadix = 1 << 24;

/// The multiple of the radix that is nearest to x.
PMNS_INLINE Reals high_part(Reals x) { return (x + kRounder * kRadix) - kRounder * kRadix; }

// The back end's product, a row at a time and with carries that do not wait for each other. At
// these sizes its blocks would make an MSM 18% to 35% slower, on Zen 5 with PMNS_ISA=avx2. Since m
// = -1 modulo the radix, a digit of the quotient is the lowest column's own digit.
template <int Size>
PMNS_NOINLINE void multiply(const Word* m, Reals* r, const Reals* a, const Reals* b) {
  Reals sum[Size];
  PMNS_UNROLL
  for (int j = 0; j < Size; ++j) sum[j] = Reals{};
  PMNS_ROLLED
  for (int i = 0; i < Size; ++i) {
    const Reals digit = a[i];
    const Reals low = mul_add(digit, b[0], sum[0]);
    const Reals high = high_part(low);
    const Reals q = low - high;
    PMNS_UNROLL
    for (int j = 1; j < Size; ++j) {
      Reals column = j + 1 < Size ? mul_add(digit, b[j], sum[j]) : digit * b[j];
      if (j == 1) column = mul_add(high, splat(1 / kRadix), column);
      sum[j - 1] = mul_add(q, load<Reals>(m + j * kLanes), column);
    }
    asm("" ::: "memory");  // Hoisting b and m out of the loop would only spill them.
  }
  // The first carries are up to 2^29, and the second up to 33.
  Reals first{};
  Reals second{};
  PMNS_UNROLL
  for (int j = 0; j + 1 < Size; ++j) {
    const Reals high = high_part(sum[j]);
    const Reals digit = mul_add(first, splat(1 / kRadix), sum[j] - high);
    const Reals excess = high_part(digit);
    r[j] = mul_add(second, splat(1 / kRadix), digit - excess);
    first = high;
    second = excess;
  }
  r[Size - 1] = (first + second) * (1 / kRadix);
}

void product(Word* r, const Word* a, const Word* b, const void* constants) {
  const auto& system = *static_cast<const LaneSystem*>(constants);
  const int size = system.digits;
  const auto kernel = size == 12   ? multiply<12>
                      : size == 16 ? multiply<16>
                      : size == 18 ? multiply<18>
                                   : multiply<24>;
  kernel(system.modulus, reinterpret_cast<Reals*>(r), reinterpret_cast<const Reals*>(a),
         reinterpret_cast<const Reals*>(b));
}

struct DoubleField {
  using Unit = Reals;
  static constexpr int kWidth = kLanes;
  static constexpr int kCapacity = curves::kDoubleSizes[3];
  // A column has one product of digits for each digit of a, and as many from q * m, each of about
  // 2^46 times the magnitudes. It must stay within 2^53.
  static constexpr int kExactBudget = 4;
  static_assert(kCapacity * (kExactBudget + 1) < 128);

  static int size(const Context& c) { return c.size; }

  // Moves each digit's excess to the next, all at once. The top digit is small, since the value is.
  PMNS_NOINLINE static void carry(const Context& c, Reals* r, const Reals* a) {
    const int top = c.size - 1;
    Reals below{};
    for (int i = 0; i < top; ++i) {
      const Reals high = high_part(a[i]);
      r[i] = mul_add(below, splat(1 / kRadix), a[i] - high);
      below = high;
    }
    r[top] = mul_add(below, splat(1 / kRadix), a[top]);
  }

  PMNS_NOINLINE static void add(const Context& c, Reals* r, const Reals* a, const Reals* b) {
    for (int i = 0, count = c.size; i < count; i += 2) {
      r[i] = a[i] + b[i];
      r[i + 1] = a[i + 1] + b[i + 1];
    }
  }
  PMNS_NOINLINE static void subtract(const Context& c, Reals* r, const Reals* a, const Reals* b) {
    for (int i = 0, count = c.size; i < count; i += 2) {
      r[i] = a[i] - b[i];
      r[i + 1] = a[i + 1] - b[i + 1];
    }
  }
  template <int B>
  static void sub(const Context& c, Reals* r, const Reals* a, const Reals* b) {
    subtract(c, r, a, b);
  }

  static void copy_where(const Context& c, Reals* r, const Reals* a, curves::LaneMask lanes) {
    Words bits;
    PMNS_UNROLL
    for (int i = 0; i < kLanes; ++i) bits[i] = Word{1} << i;
    const Words mask = (splat(static_cast<Word>(lanes)) & bits) != 0;
    for (int i = 0, count = c.size; i < count; ++i) {
      r[i] = as<Reals>((as<Words>(a[i]) & mask) | (as<Words>(r[i]) & ~mask));
    }
  }

  PMNS_INLINE static void unpack(Word* to, int place, Reals pair) {
    const Reals high = high_part(pair);
    store(to + 2 * place * kLanes, pair - high);
    store(to + (2 * place + 1) * kLanes, high * (1 / kRadix));
  }
  static void broadcast(const Context& c, Word* to, const Word* record, int elements) {
    for (int i = 0, count = elements * c.size / 2; i < count; ++i) {
      unpack(to, i, splat(load<double>(record + i)));
    }
  }
  static void gather(const Context& c, Word* to, const Word* const* records, int elements) {
    const int count = elements * c.size / 2;
    gather_words<kLanes>(to, records, count);
    for (int i = count; i-- > 0;) unpack(to, i, load<Reals>(to + i * kLanes));
  }
  static void scatter(const Context& c, Word* const* records, const Word* from, int elements) {
    const int count = elements * c.size / 2;
    alignas(Reals) Word pairs[2 * kCapacity * kLanes];  // for the four elements of a point
    for (int i = 0; i < count; ++i) {
      store(pairs + i * kLanes, mul_add(load<Reals>(from + (2 * i + 1) * kLanes), splat(kRadix),
                                        load<Reals>(from + 2 * i * kLanes)));
    }
    scatter_words<kLanes>(records, pairs, count);
  }
};

}  // namespace

const curves::Kernels kCurveDoubleKernels = curves::kKernelsOf<DoubleField, product>;

}  // namespace pmns::detail::PMNS_TARGET
