// Each operation on lanes against its lemma in docs/internals/residue.md, at the ends of what it
// accepts. This source is a kernel too, compiled with a fused multiply-add and with IFMA emulated.
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "residue/integers.hpp"
#include "residue/ranges.hpp"
#include "residue/reals.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

__extension__ using Wide = __int128;
using residue::Range;

template <template <int> class Kind, int Base>
struct Modulo {
  using Lanes = Kind<Base>;
  using Vector = typename Lanes::Vector;
  static constexpr bool kIntegers = Lanes::kNumber == residue::Number::integer;
  static constexpr residue::Lemmas kLemmas{Lanes::kNumber, Base};
  static constexpr Word kRadix = kIntegers ? Word{1} << 52 : 1;

  // The lemmas need m to be odd and in its range, and not prime.
  explicit Modulo(Word gap) : m((Word{1} << residue::kPrimeBits[Base]) - gap) {
    for (int i = 0; i <= 2 * residue::kMaxLift; ++i) {
      constants.multiples[i] = word((i - residue::kMaxLift) * m);
    }
    for (int i = 0; i < kLine; ++i) constants.shrinking[i] = (residue::kShrunkLift[Base] - i) * m;
    auto inverse = static_cast<std::uint64_t>(m);
    for (int i = 0; i < 5; ++i) inverse *= 2 - static_cast<std::uint64_t>(m) * inverse;
    constants.inverse = kIntegers ? static_cast<Word>(-inverse & kMask52)
                                  : std::bit_cast<Word>(1 / static_cast<double>(m));
    const double anchor = kRounder * static_cast<double>(m);
    constants.anchor = std::bit_cast<Word>(anchor);
    constants.anchor_error =
        std::bit_cast<Word>(std::fma(-anchor, 1 / static_cast<double>(m), kRounder));
  }

  static Word word(Word x) { return kIntegers ? x : std::bit_cast<Word>(static_cast<double>(x)); }
  static Vector all(Word x) {
    const Word bits = word(x);
    return Lanes::all(&bits);
  }
  [[nodiscard]] Word at(double times) const {
    return static_cast<Word>(Wide{m} * static_cast<Word>(times * 1024) / 1024);
  }
  // Most draws are close to an end.
  Word draw(Range range) {
    const Word low = at(range.low);
    const Word high = at(range.high);
    const Word inward = static_cast<Word>(random() >> 1 >> random() % 64) % (high - low + 1);
    return random() % 2 == 0 ? low + inward : high - inward;
  }
  // An integer lane is read as the number in this range that has its low 52 bits.
  void expect(const Vector& lanes, Range range, Wide value, Word divisor = 1) const {
    const Word low = at(range.low);
    Word x = static_cast<Word>(lanes[0]);
    if (kIntegers) x = low + static_cast<Word>(static_cast<std::uint64_t>(x - low) & kMask52);
    ASSERT_TRUE(x >= low && x <= at(range.high)) << static_cast<double>(x) / static_cast<double>(m);
    ASSERT_TRUE((Wide{x} * divisor - value) % m == 0);
  }

  void check_once() {
    const Lanes lanes(reinterpret_cast<const Word*>(&constants));
    const Range constant = kIntegers ? Range{0, 1} : Range{-0.5, 0.5};
    const Word x = draw(kLemmas.factor());
    const Word a = draw(kLemmas.stored());
    const Word b = draw(kLemmas.stored());
    const Word w = draw(constant) % m;
    expect(lanes.shrunk(all(x)), kLemmas.shrunk(), x);
    expect(lanes.template combined<false>(all(a), all(b)), kLemmas.combined(), a + b);
    expect(lanes.template combined<true>(all(a), all(b)), kLemmas.combined(), a - b);

    Word factor[2 * Lanes::kWidth];
    const auto set_factor = [&](int up) {
      std::fill_n(factor, Lanes::kWidth, kIntegers ? w + m : word(w));
      std::fill_n(factor + Lanes::kWidth, Lanes::kWidth,
                  kIntegers ? static_cast<Word>((Wide{w} << 52) / m) + up
                            : std::bit_cast<Word>(static_cast<double>(w) / static_cast<double>(m)));
    };
    set_factor(0);
    expect(lanes.scaled(all(x), factor), kLemmas.scaled(kLemmas.factor()), Wide{x} * w);
    set_factor(1);
    Vector sum = all(0);
    Vector difference = all(x);
    lanes.rotate(sum, difference, factor);
    expect(sum, kLemmas.twiddled(kLemmas.factor()), Wide{x} * w);
    expect(difference, Range{0, 0} - kLemmas.twiddled(kLemmas.factor()), -Wide{x} * w);

    // Eight products, as large as doubles allow.
    const double end = std::ldexp(0.96875, 49 - residue::kPrimeBits[Base]);
    const Range large = kIntegers ? Range{0, 0.75} : Range{-end, end};
    auto eight = lanes.sum();
    Wide total = 0;
    for (int i = 0; i < 8; ++i) {
      const Word u = draw(large);
      const Word v = draw(constant) % m;
      eight.add(all(u), all(v));
      total += Wide{u} * v;
    }
    expect(lanes.reduced(eight), kLemmas.reduced(8 * kLemmas.by_constant(large)), total, kRadix);

    if (Base == 0) {
      const Word y = draw(kLemmas.scaled(kLemmas.stored()));
      expect(lanes.product(all(a), all(y)), kLemmas.quotient(), Wide{a} * y, kRadix);
    } else {
      const Word q = draw(kLemmas.extended_quotient());
      auto products = lanes.sum();
      products.add(all(a), all(b));
      products.add(all(q), all(w));
      expect(lanes.reduced(products), kLemmas.result(), Wide{a} * b + Wide{q} * w, kRadix);
    }
  }

  Word m;
  residue::PrimeConstants constants{};
  std::mt19937_64 random{1};
};

template <class Case>
class ResidueLemmas : public testing::Test {};
using Cases = testing::Types<Modulo<IntegerLanes, 0>, Modulo<IntegerLanes, 1>, Modulo<RealLanes, 0>,
                             Modulo<RealLanes, 1>>;
TYPED_TEST_SUITE(ResidueLemmas, Cases);

TYPED_TEST(ResidueLemmas, HoldAtTheEndsOfTheRanges) {
  for (const Word gap : {Word{1}, Word{123457}, (Word{1} << residue::kPrimeGapBits) - 1}) {
    TypeParam modulo(gap);
    for (int i = 0; i < 20000 && !this->HasFailure(); ++i) modulo.check_once();
  }
}

}  // namespace
}  // namespace pmns::detail::PMNS_TARGET
