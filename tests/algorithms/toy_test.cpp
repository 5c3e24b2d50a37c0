// All that a new arithmetic must bring, and what it gets for that. See
// docs/internals/architecture.md.
#include "algorithms/primality.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::Word;

// A modulus of up to 31 bits. An element is its value, in one word.
class Toy final : public detail::Backend {
 public:
  explicit Toy(Word n) : Backend(kSpec, mpz_class(n), detail::usable_features()), n_(n) {
    set_traits({.element_words = detail::kLine});
    set_one(element(detail::Limbs{1}));
  }

  void mul(Word* r, const Word* a, const Word* b) const override { *r = *a * *b % n_; }
  void from_limbs(Word* r, detail::Limbs x) const override { *r = static_cast<Word>(x[0]) % n_; }
  [[nodiscard]] detail::Limbs to_limbs(const Word* a) const override {
    return {static_cast<mp_limb_t>(*a)};
  }

 private:
  static constexpr detail::MethodSpec kSpec{Method::limbs, "toy", detail::Kind::integer, 31};
  Word n_;
};

constexpr Word kPrime = 1'000'000'007;

Field toy_field() {
  return detail::FieldState::make_field(std::make_unique<Toy>(kPrime),
                                        {.threads = 2, .method = Method::limbs});
}

TEST(ToyArithmetic, GetsSumsPowersAndInverses) {
  const Field field = toy_field();
  const mpz_class e = random_below(detail::power_of_two(3000));
  const Element a = field.from_integer(-5);
  Element r;
  field.sub(r, field.one(), a);
  EXPECT_EQ(field.to_integer(r), 6);
  for (const auto pow : {&Field::pow, &Field::pow_vartime}) {
    (field.*pow)(r, a, -e);
    EXPECT_EQ(field.to_integer(r), power_mod(-5, -e, kPrime));
  }
  FixedBase(field, a, 3000).pow(r, e);
  EXPECT_EQ(field.to_integer(r), power_mod(-5, e, kPrime));
  field.inverse(r, a);
  EXPECT_EQ(field.to_integer(r), power_mod(-5, -1, kPrime));
}

TEST(ToyArithmetic, GetsBatches) {
  const Field field = toy_field();
  Polynomial exponents;
  std::vector<Element> bases;
  for (int i = 1; i <= 500; ++i) {
    bases.push_back(field.from_integer(i));
    exponents.push_back(random_below(detail::power_of_two(100)));
  }
  std::vector<Element> powers(bases.size()), inverses(bases.size());
  field.pow_batch(powers, bases, exponents);
  field.inverse_batch(inverses, bases);
  mpz_class product = 1;
  for (std::size_t i = 0; i < bases.size(); ++i) {
    EXPECT_EQ(field.to_integer(powers[i]), power_mod(i + 1, exponents[i], kPrime));
    EXPECT_EQ(field.to_integer(inverses[i]), power_mod(i + 1, -1, kPrime));
    product = product * field.to_integer(powers[i]) % kPrime;
  }
  Element r;
  field.multi_pow_vartime(r, bases, exponents);
  EXPECT_EQ(field.to_integer(r), product);
}

TEST(ToyArithmetic, GetsAPrimalityTest) {
  for (Word n = kPrime; n < kPrime + 200; n += 2) {
    EXPECT_EQ(passes_baillie_psw(Toy(n), detail::Timing::variable), gmp_says_prime(n)) << n;
  }
}

}  // namespace
}  // namespace pmns::test
