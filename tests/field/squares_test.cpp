// Jacobi symbols and square roots.
#include "gen/flint.hpp"
#include "tests/field/every_method.hpp"

namespace pmns::test {
namespace {

void expect_symbol(const Field& field, const mpz_class& x) {
  const int symbol = mpz_jacobi(x.get_mpz_t(), field.modulus().get_mpz_t());
  const Element a = field.from_integer(x);
  EXPECT_EQ(field.jacobi(a), symbol) << x << " over " << field.modulus();
  EXPECT_EQ(field.jacobi_vartime(a), symbol);
}

void expect_root(const Field& field, const Element& a) {
  const mpz_class &p = field.modulus(), x = field.to_integer(a);
  detail::FlintInteger theirs(0);
  const bool exists =
      fmpz_sqrtmod(theirs.get(), detail::FlintInteger(x).get(), detail::FlintInteger(p).get()) != 0;
  const mpz_class root = detail::to_mpz(theirs.get());
  Element r = a;
  EXPECT_EQ(field.sqrt(r, r), exists) << x << " modulo " << p;
  EXPECT_EQ(field.to_integer(r), exists ? std::min<mpz_class>(root, p - root) : x)
      << x << " modulo " << p;
}

TEST(Jacobi, MatchesGmpForEverySmallPair) {
  for (int n = 1; n < 130; n += 2) {
    const Field field(n);
    for (int x = 0; x < n; ++x) expect_symbol(field, x);
  }
}

TEST(Jacobi, MatchesGmpOnRandomAndExtremeValues) {
  for (const int bits : {31, 61, 62, 63, 64, 65, 124, 125, 186, 500, 2048}) {
    const mpz_class top = detail::power_of_two(bits);
    for (const mpz_class& n :
         Polynomial{top - 1, top / 2 + 1, top - 3, random_bits(bits) | 1, random_bits(bits) | 1}) {
      const Field field(n);
      for (const mpz_class& x :
           Polynomial{0, 1, 2, 3, n - 1, n - 2, n / 2, n / 3, top / 2, top / 4})
        expect_symbol(field, x);
      for (int i = 0; i < 20; ++i) expect_symbol(field, random_below(n));
    }
  }
}

TEST(SquareRoot, MatchesFlintForEverySmallPrime) {
  for (const int p : {2, 3, 5, 7, 11, 13, 17, 29, 41, 73, 97, 257}) {
    const Field field(p);
    for (int x = 0; x < p; ++x) expect_root(field, field.from_integer(x));
  }
}

TEST(SquareRoot, TakesAnyPowerOfTwoBelowThePrime) {
  for (const int twos : {2, 3, 63, 64, 65, 300}) {
    const Field field(prime_after(330, detail::power_of_two(twos)));
    for (const mpz_class& x : Polynomial{0, 1, -1, 2, 3, 4, random_bits(329), random_bits(329)}) {
      expect_root(field, field.from_integer(x));
      expect_root(field, field.from_integer(x * x));
    }
  }
}

class Squares : public OnEveryMethod {};
INSTANTIATE_TEST_SUITE_P(, Squares, testing::ValuesIn(every_method()), kMethodName);

TEST_P(Squares, AreFoundByEveryMethod) {
  const mpz_class other = named_prime("jubjub");
  const Field one_modulo_four =
      is_pmns ? Field(generate(other, {.method = GetParam(), .delta = 0}))
              : detail::tuned_field(other, {.method = GetParam()}, {.emulate_ifma = true});
  for (const Field& field : {make_field(), one_modulo_four}) {
    const mpz_class x = random_below(field.modulus());
    for (const mpz_class& y : Polynomial{0, x * x, 5 * x * x, -x * x}) {
      expect_symbol(field, y);
      expect_root(field, unreduced(field, y));
    }
  }
}

TEST(SquareRoot, AndJacobiRefuseAnUnsuitableModulus) {
  const mpz_class p = named_prime("p256"), q = named_prime("jubjub");
  for (const Field& field :
       {Field(1), Field(9), Field(p * q), Field(generate(p * q, {.factors = {p, q}}))}) {
    Element r = field.zero();
    for (int twice = 0; twice < 2; ++twice)
      EXPECT_THAT(error_of([&] { field.sqrt(r, field.one()); }), HasSubstr("prime modulus"));
    EXPECT_TRUE(field.is_zero(r));
  }
  const Field even(10);
  EXPECT_THAT(error_of([&] { (void)even.jacobi(even.one()); }), HasSubstr("odd modulus"));
  EXPECT_THAT(error_of([&] { (void)even.jacobi_vartime(even.one()); }), HasSubstr("odd modulus"));
}

}  // namespace
}  // namespace pmns::test
