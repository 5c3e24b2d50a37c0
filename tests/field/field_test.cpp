#include <cfenv>
#include <random>
#include <set>

#include "math/polynomial.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

class EachMethod : public testing::TestWithParam<Method> {
 protected:
  const mpz_class p = named_prime("modp1024");
  const Parameters parameters = generate(p, {.method = GetParam()});
  const Field field{parameters};
  const mpz_class x = random_below(p);
  const mpz_class y = random_below(p);
};

INSTANTIATE_TEST_SUITE_P(Field, EachMethod, testing::ValuesIn(kMethods), kMethodName);

TEST_P(EachMethod, AgreesWithGmpOnALongChain) { check_everywhere(parameters, 2000); }

TEST_P(EachMethod, AgreesWithGmpAtManySizes) {
  for (const int bits : {2, 5, 17, 63, 64, 65, 130, 255, 400, 601, 850, 1300, 1700, 2048, 3100}) {
    check_everywhere(generate(random_prime(bits), {.method = GetParam()}), 10);
  }
}

TEST_P(EachMethod, ReducesAnyInteger) {
  for (const mpz_class& z : Polynomial{0, 1, -1, p - 1, p, p + 1, -p, x * p * p + 5, -x * y}) {
    EXPECT_EQ(field.to_integer(field.from_integer(z)), modulo(z, p));
  }
  EXPECT_EQ(field.to_integer(field.zero()), 0);
  EXPECT_EQ(field.to_integer(field.one()), 1);
  EXPECT_EQ(field.from_integer(x).magnitude(), 1);
  EXPECT_EQ(value_of(field.coefficients(field.from_integer(x)), parameters), x);
}

TEST_P(EachMethod, ConvertsBytes) {
  std::vector<std::uint8_t> bytes(field.byte_length(), 0xff);
  const mpz_class expected = detail::power_of_two(1024) - 1 - p;
  const Element a = field.from_bytes(bytes);
  EXPECT_EQ(field.to_integer(a), expected);
  field.to_bytes(bytes, a);
  mpz_class read;
  mpz_import(read.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  EXPECT_EQ(read, expected);
  bytes.pop_back();
  EXPECT_THAT(error_of([&] { field.to_bytes(bytes, a); }), HasSubstr("128 bytes, not 127"));
  EXPECT_THAT(error_of([&] { (void)field.from_bytes(bytes); }), HasSubstr("128 bytes, not 127"));
}

TEST_P(EachMethod, AllowsEveryAliasing) {
  using Operation = void (Field::*)(Element&, const Element&, const Element&) const;
  using Oracle = std::function<mpz_class(const mpz_class&, const mpz_class&)>;
  const std::vector<std::pair<Operation, Oracle>> operations = {
      {&Field::mul, std::multiplies<mpz_class>()},
      {&Field::add, std::plus<mpz_class>()},
      {&Field::sub, std::minus<mpz_class>()}};
  for (const auto& [operation, oracle] : operations) {
    for (unsigned choice = 0; choice < 8; ++choice) {
      std::vector e{field.from_integer(x), field.from_integer(y)};
      const Polynomial v{x, y};
      (field.*operation)(e[choice & 1], e[choice >> 1 & 1], e[choice >> 2]);
      EXPECT_EQ(field.to_integer(e[choice & 1]),
                modulo(oracle(v[choice >> 1 & 1], v[choice >> 2]), p));
    }
  }
  Element a = field.from_integer(x);
  field.neg(a, a);
  EXPECT_EQ(field.to_integer(a), p - x);
  field.inverse(a, a);
  EXPECT_EQ(field.to_integer(a), power_mod(-x, -1, p));
}

TEST_P(EachMethod, AddsLazilyUpToDelta) {
  const Field lazy(generate(p, {.method = GetParam(), .delta = 3}));
  const Element a = lazy.from_integer(x);
  Element sum = a;
  for (int count = 2; count < 200; ++count) {
    lazy.add(sum, sum, a);
    ASSERT_EQ(sum.magnitude(), count <= 4 ? count : std::clamp(sum.magnitude(), 1, 4));
    ASSERT_EQ(lazy.to_integer(sum), x * count % p);
  }
  lazy.reduce(sum, sum);
  EXPECT_EQ(sum.magnitude(), 1);
  EXPECT_EQ(lazy.to_integer(sum), x * 199 % p);
}

TEST_P(EachMethod, GivesADifferentRandomRepresentativeEachTime) {
  std::mt19937 generator(7);
  std::set<Polynomial> seen;
  const Element plain = field.from_integer(x);
  for (int i = 0; i < 20; ++i) {
    Element a = field.from_integer(x, generator);
    seen.insert(field.coefficients(a));
    EXPECT_TRUE(field.equal(a, plain));
    EXPECT_FALSE(field.equal(a, field.from_integer(x + 1)));
    field.sqr(a, a);
    EXPECT_EQ(field.to_integer(a), x * x % p);
  }
  EXPECT_EQ(seen.size(), 20);
}

TEST_P(EachMethod, RandomisesWithNoSpareAdditions) {
  std::minstd_rand generator(7);
  for (const int bits : {60, 110, 246, 500}) {
    const Field tight(generate(random_prime(bits), {.method = GetParam(), .delta = 0}));
    for (int i = 0; i < 10; ++i) {
      const mpz_class z = random_below(tight.modulus());
      const Element a = tight.from_integer(z, generator);
      EXPECT_EQ(tight.to_integer(a), z);
      EXPECT_NE(tight.coefficients(a), tight.coefficients(tight.from_integer(z)));
    }
  }
}

TEST_P(EachMethod, IgnoresAndKeepsTheRoundingMode) {
  const auto expected = check_field(field, parameters);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const Parameters again = generate(p, {.method = GetParam()});
    const Field other(again, {.threads = 2});
    const auto seen = check_field(other, again);
    Element a = other.from_integer(x);
    other.pow(a, a, y);
    volatile double tiny = 0x1p-60;
    const bool kept =
        std::fegetround() == mode && (mode == FE_UPWARD ? 1 + tiny > 1 : 1 - tiny < 1);
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(kept);
    EXPECT_TRUE(seen == expected);
    EXPECT_EQ(other.to_integer(a), power_mod(x, y, p));
  }
}

TEST_P(EachMethod, RaisesToAnyExponent) {
  for (const Isa isa : isas()) {
    const Field f(parameters, {.isa = isa});
    for (const mpz_class& e :
         Polynomial{0, 1, 2, -1, 65537, y, -y, p - 1, y * p * p, mpz_class(1) << 64}) {
      Element a = f.from_integer(x);
      Element b = a;
      f.pow(a, a, e);
      f.pow_vartime(b, b, e);
      EXPECT_EQ(f.to_integer(a), power_mod(x, e, p));
      EXPECT_EQ(f.to_integer(b), power_mod(x, e, p));
    }
  }
  Element r;
  field.pow(r, field.zero(), 0);
  EXPECT_EQ(field.to_integer(r), 1);
  field.pow_bytes(r, field.from_integer(x), std::vector<std::uint8_t>{0, 1, 2});
  EXPECT_EQ(field.to_integer(r), power_mod(x, 258, p));
  EXPECT_THAT(error_of([&] { field.pow(r, field.zero(), -1); }), HasSubstr("no inverse"));
  EXPECT_EQ(field.to_integer(r), power_mod(x, 258, p));
}

TEST_P(EachMethod, WorksModuloAComposite) {
  const Polynomial factors{random_prime(600, 1), random_prime(500, 2), 3};
  const mpz_class modulus = factors[0] * factors[1] * 3;
  const Parameters composite = generate(modulus, {.method = GetParam(), .factors = factors});
  check_everywhere(composite, 10);
  const Field ring(composite);
  Element r;
  ring.pow(r, ring.from_integer(65537), -y);
  EXPECT_EQ(ring.to_integer(r), power_mod(65537, -y, modulus));
  EXPECT_THAT(error_of([&] { ring.inverse(r, ring.from_integer(factors[1])); }),
              HasSubstr("no inverse"));
}

TEST(Field, RefusesElementsThatAreNotItsOwn) {
  const Parameters parameters = generate(named_prime("p256"));
  const Field field(parameters);
  Element mine = field.one();
  Element foreign = Field(parameters).one();
  const Element empty;
  EXPECT_THAT(error_of([&] { field.mul(mine, mine, foreign); }), HasSubstr("another field"));
  EXPECT_THAT(error_of([&] { field.add(foreign, mine, mine); }), HasSubstr("another field"));
  EXPECT_THAT(error_of([&] { (void)field.to_integer(foreign); }), HasSubstr("another field"));
  EXPECT_THAT(error_of([&] { field.sqr(mine, empty); }), HasSubstr("empty"));
  EXPECT_EQ(Field(field).to_integer(mine), 1);
  EXPECT_THAT(error_of([&] { (void)field.from_coefficients({1}); }),
              HasSubstr("coefficients, not 1"));
  Polynomial large = extreme_operands(parameters)[0];
  ++large.back();
  EXPECT_THAT(error_of([&] { (void)field.from_coefficients(large); }), HasSubstr("larger than"));
}

TEST(Field, RefusesBadThreadCounts) {
  const Parameters parameters = generate(named_prime("p256"));
  for (const int threads : {0, -1, kMaxThreads + 1, 1 << 30}) {
    EXPECT_THAT(error_of([&] { (void)Field(parameters, {.threads = threads}); }),
                HasSubstr("thread count"));
  }
}

TEST(Primes, AreAllPrimeAndFoundInAnyCase) {
  for (const std::string& name : prime_names()) {
    const mpz_class p = named_prime(name);
    EXPECT_EQ(power_mod(3, p - 1, p), 1) << name;
  }
  EXPECT_EQ(named_prime("CURVE25519"), detail::power_of_two(255) - 19);
  EXPECT_THAT(error_of([] { named_prime("modp2084"); }), HasSubstr("modp2048"));
}

}  // namespace
}  // namespace pmns::test
