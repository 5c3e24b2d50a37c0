#include <thread>

#include "algorithms/comb.hpp"
#include "support/watch.hpp"
#include "tests/field/every_method.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;

void expect_powers(const FixedBase& fixed, const mpz_class& base, const mpz_class& exponent) {
  const Field& field = fixed.field();
  const mpz_class expected = power_mod(base, exponent, field.modulus());
  Element r;
  fixed.pow(r, exponent);
  EXPECT_EQ(field.to_integer(r), expected) << exponent;
  r = field.zero();
  fixed.pow_vartime(r, exponent);
  EXPECT_EQ(field.to_integer(r), expected) << exponent;
}

class FixedBases : public OnEveryMethod {};

TEST_P(FixedBases, MatchGmpForAnyExponentAndTableSize) {
  const Field field = make_field(2);
  const mpz_class g = random_below(p);
  for (const std::size_t bytes : {0UL, 5000UL, 100'000UL, kDefaultTableBytes}) {
    const FixedBase fixed(field, unreduced(field, g), 150, bytes);
    EXPECT_LE(fixed.table_bytes(), bytes);
    for (const int bits : {0, 1, 2, 64, 65, 150, 192, 193, 400}) {
      expect_powers(fixed, g, random_bits(bits));
      expect_powers(fixed, g, power_of_two(bits) - 1);
    }
    expect_powers(fixed, g, -random_bits(150));
    expect_powers(fixed, g, -random_bits(300));
  }
}

TEST_P(FixedBases, WorkInEveryShape) {
  const Field field = make_field();
  const detail::FieldState& state = detail::FieldState::of(field);
  const mpz_class g = random_below(p);
  for (const auto timing : {detail::Timing::constant, detail::Timing::variable}) {
    for (const auto form : {detail::Form::quick, detail::Form::compact}) {
      for (const std::size_t spacing : {1UL, 2UL, 23UL}) {
        const detail::Comb comb(*state.backend, state.read(field.from_integer(g)).data(),
                                {timing, form, 3, spacing, 2}, {});
        const mpz_class exponent = random_bits(139);
        const detail::Buffer r = comb.power(detail::limbs_in_place(exponent), 139);
        EXPECT_EQ(detail::integer_of(state.backend->to_limbs(r.data())), power_mod(g, exponent, p));
      }
    }
  }
}

void expect_batch(const Field& field, std::size_t count, int most_bits, bool negative) {
  const mpz_class g = random_below(field.modulus());
  Polynomial exponents;
  while (exponents.size() < count)
    exponents.push_back(random_bits(exponents.size() % 16 == 3 ? 0 : most_bits));
  if (negative) exponents.back() = -5;
  std::vector<Element> powers(count);
  FixedBase(field, g, most_bits == 1024 ? 1024 : 256).pow_batch(powers, exponents);
  for (std::size_t i = 0; i < count; ++i)
    EXPECT_EQ(field.to_integer(powers[i]), power_mod(g, exponents[i], field.modulus()));
}

TEST_P(FixedBases, RaiseABatch) {
  expect_batch(make_field(3), 0, 0, false);
  expect_batch(make_field(3), 9, 300, true);
}

TEST(FixedBase, RaisesALongBatchInLanes) {
  for (const Isa isa : isas()) {
    const Field field(named_prime("modp1024") + 2, {.threads = 2, .isa = isa});
    const auto tally = tally_of([&] { expect_batch(field, 1001, 1024, false); });
    EXPECT_EQ(tally.arithmetics.contains("lanes"), isa == Isa::avx512);
  }
}

TEST(FixedBase, RefusesABadBatchWhole) {
  const Field field(15);
  std::vector r(3, field.one());
  const FixedBase fixed(field, 5, 8);
  EXPECT_THAT(error_of([&] { fixed.pow_batch(r, Polynomial{1, 2}); }), HasSubstr("length"));
  EXPECT_THAT(error_of([&] { fixed.pow_batch(r, Polynomial{1, 2, -1}); }), HasSubstr("index 2"));
  for (const Element& x : r) EXPECT_EQ(field.to_integer(x), 1);
}

// Counts its products, of an element that is one word.
class Counting final : public detail::Backend {
 public:
  Counting() : Backend(detail::kLimbs.spec, mpz_class(1009), detail::usable_features()) {
    set_traits({.element_words = detail::kLine, .quick = {.scan_cost = 10}});
    set_one(element(detail::Limbs{1}));
  }
  void mul(detail::Word* r, const detail::Word* a, const detail::Word* b) const override {
    ++products;
    *r = *a * *b % 1009;
  }
  void from_limbs(detail::Word* r, detail::Limbs x) const override {
    *r = static_cast<detail::Word>(x[0]);
  }
  [[nodiscard]] detail::Limbs to_limbs(const detail::Word* a) const override {
    return {static_cast<mp_limb_t>(*a)};
  }

  mutable long products = 0;
};

TEST(FixedBase, IsNoSlowerThanAPowerForAShortExponent) {
  auto backend = std::make_unique<Counting>();
  long& products = backend->products;
  const Field field = detail::FieldState::make_field(std::move(backend), {.method = Method::limbs});
  const Element g = field.from_integer(3);
  const FixedBase fixed(field, g, 1 << 18, 1 << 14);
  const mpz_class e = random_bits(256);
  Element r;
  fixed.pow_vartime(r, e);
  products = 0;
  field.pow(r, g, e);
  const long plain = products;
  for (const auto pow : {&FixedBase::pow, &FixedBase::pow_vartime}) {
    products = 0;
    (fixed.*pow)(r, e);
    EXPECT_LE(products, plain);
    EXPECT_EQ(field.to_integer(r), power_mod(3, e, 1009));
  }
}

TEST(FixedBase, TakesAHugeLimitAsACeiling) {
  const Field field(named_prime("modp2048"));
  for (const auto timing : {detail::Timing::constant, detail::Timing::variable}) {
    for (const std::size_t bits : {2048UL, 1UL << 24}) {
      EXPECT_LE(cheapest_comb(detail::backend_of(field), timing, bits, SIZE_MAX).bytes,
                256UL << 20);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, FixedBases, testing::ValuesIn(every_method()), kMethodName);

TEST(FixedBase, TakesAnyModulusAndBase) {
  for (const mpz_class& n :
       std::vector<mpz_class>{1, 2, 1000, power_of_two(1500), random_bits(2048)}) {
    for (const mpz_class& g : std::vector<mpz_class>{0, 1, -3, n - 1, 2 * n + 2}) {
      for (const int bits : {0, 70}) {
        const FixedBase fixed(Field(n), g, bits, 100'000);
        expect_powers(fixed, g, 0);
        expect_powers(fixed, g, random_bits(70));
      }
    }
  }
}

TEST(FixedBase, TakesBytes) {
  const Field field(1'000'003);
  const FixedBase fixed(field, 5, 16);
  Element r;
  fixed.pow_bytes(r, {});
  EXPECT_EQ(field.to_integer(r), 1);
  fixed.pow_bytes(r, std::vector<std::uint8_t>{0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 7});
  EXPECT_EQ(field.to_integer(r), power_mod(5, power_of_two(72) + 7, 1'000'003));
}

TEST(FixedBase, UsesTheRoomThatItIsGiven) {
  const Field field(named_prime("modp2048"));
  const std::size_t usual = FixedBase(field, 2, 2048).table_bytes();
  EXPECT_GT(usual, kDefaultTableBytes / 4);
  EXPECT_GT(FixedBase(field, 2, 2048, 8 * kDefaultTableBytes).table_bytes(), usual);
  EXPECT_LT(FixedBase(field, 2, 2048, SIZE_MAX).table_bytes(), 1U << 30);
}

TEST(FixedBase, ServesThreadsThatRaceToBuildATable) {
  const FixedBase fixed(Field(named_prime("p521")), 3, 521, 500'000);
  const mpz_class exponent = random_bits(521);
  std::vector<std::jthread> threads(4);
  for (auto& thread : threads) thread = std::jthread([&] { expect_powers(fixed, 3, exponent); });
}

// A watch's poll is where Python runs its signal handlers.
TEST(FixedBase, ServesAHandlerThatInterruptsTheBuildingOfATable) {
  const FixedBase fixed(Field(named_prime("p521")), 3, 521, 500'000);
  Element r;
  {
    Watch watch([&] {
      Watch suspended(nullptr);
      expect_powers(fixed, 3, 12345);
      throw std::range_error("interrupted");
    });
    std::this_thread::sleep_for(Watch::kInterval * 5 / 4);
    EXPECT_THROW(fixed.pow_vartime(r, 5), std::range_error);
  }
  expect_powers(fixed, 3, 54321);
}

TEST(FixedBase, RefusesWhatItCannotDo) {
  const Field field(15);
  Element r = field.from_integer(7);
  Element foreign = Field(15).one();
  const FixedBase fixed(field, 3, 8);
  EXPECT_THAT(error_of([&] { fixed.pow(r, -1); }), HasSubstr("no inverse"));
  EXPECT_THAT(error_of([&] { fixed.pow_vartime(r, -1); }), HasSubstr("no inverse"));
  EXPECT_EQ(field.to_integer(r), 7);
  EXPECT_THAT(error_of([&] { fixed.pow(foreign, 1); }), HasSubstr("another field"));
  EXPECT_THAT(error_of([&] { return FixedBase(field, foreign, 8); }), HasSubstr("another field"));
  EXPECT_THAT(error_of([&] { return FixedBase(field, Element(), 8); }), HasSubstr("empty"));
  EXPECT_THAT(error_of([&] { return FixedBase(field, 2, -1); }), HasSubstr("not -1"));
  EXPECT_THAT(error_of([&] { return FixedBase(field, 2, kMaxTableExponentBits + 1); }),
              HasSubstr("16777216 bits"));
}

}  // namespace
}  // namespace pmns::test
