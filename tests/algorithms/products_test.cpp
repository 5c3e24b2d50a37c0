// Products of powers, repeated squares, batches of inverses and powm_batch.
#include "algorithms/products.hpp"

#include "tests/field/every_method.hpp"

namespace pmns::test {
namespace {

using Integers = std::vector<mpz_class>;

struct Product {
  explicit Product(const Field& owner) : field(owner) {}

  void add(const Element& base, const mpz_class& exponent) {
    bases.push_back(base);
    exponents.push_back(exponent);
    value = value * power_mod(field.to_integer(base), exponent, field.modulus()) % field.modulus();
  }

  [[nodiscard]] mpz_class computed() const {
    Element r;
    field.multi_pow_vartime(r, bases, exponents);
    return field.to_integer(r);
  }

  [[nodiscard]] const detail::FieldState& state() const { return detail::FieldState::of(field); }

  [[nodiscard]] std::vector<detail::Term> terms() const {
    std::vector<detail::Term> all(bases.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = {state().read(bases[i]).data(), detail::limbs_in_place(exponents[i]),
                mpz_sizeinbase(exponents[i].get_mpz_t(), 2)};
    }
    return all;
  }

  [[nodiscard]] mpz_class value_of(const detail::Buffer& r) const {
    return detail::integer_of(state().backend->to_limbs(r.data()));
  }

  Field field;
  std::vector<Element> bases;
  Integers exponents;
  mpz_class value = mpz_class(1) % field.modulus();
};

class Products : public OnEveryMethod {};

TEST_P(Products, MatchGmpForAnyCountAndMixOfExponents) {
  for (const int threads : {1, 3}) {
    Product product(make_field(threads));
    for (const std::size_t count : {0UL, 1UL, 2UL, 5UL, 17UL, 300UL}) {
      for (int i = static_cast<int>(product.bases.size()); product.bases.size() < count; ++i) {
        const int bits = i == 3 ? 700 : i % 7 == 6 ? i % 3 : 40;
        product.add(unreduced(product.field, random_below(p - 1) + 1),
                    random_bits(bits) * (i % 3 == 1 ? -1 : 1));
      }
      EXPECT_EQ(product.computed(), product.value) << count << " bases";
    }
  }
}

TEST_P(Products, WorkWithEveryPlan) {
  Product product(make_field());
  for (int i = 0; i < 20; ++i)
    product.add(unreduced(product.field, random_below(p)), random_bits(1 + 4 * i));
  // The more bits a plan expects, the wider its windows.
  for (const auto plan : {detail::plan_straus, detail::plan_buckets, detail::plan_bos_coster}) {
    for (const int threads : {1, 3, 20}) {
      for (const std::size_t bits : {77UL, 400UL, 800UL, 5000UL, 1000000UL}) {
        const detail::Workload work{.terms = 20, .longest = 77, .bits = bits, .threads = threads};
        EXPECT_EQ(product.value_of(plan(*product.state().backend, work).run(product.terms())),
                  product.value);
      }
    }
  }
}

TEST_P(Products, SquareRepeatedly) {
  const Field field = make_field();
  const mpz_class x = random_below(p);
  for (const int count : {0, 1, 2, 100}) {
    Element r = unreduced(field, x);
    const int magnitude = count == 0 ? r.magnitude() : 1;
    field.sqr_repeated(r, r, count);
    EXPECT_EQ(r.magnitude(), magnitude);
    EXPECT_EQ(field.to_integer(r), power_mod(x, detail::power_of_two(count), p));
  }
  Element r;
  EXPECT_THAT(error_of([&] { field.sqr_repeated(r, field.one(), -1); }), HasSubstr("negative"));
}

TEST_P(Products, InvertBatchesThatOverlap) {
  const Field field = make_field(3);
  for (const std::size_t count : {0UL, 1UL, 2UL, 1100UL}) {
    Integers x;
    std::vector<Element> a;
    while (a.size() <= count)
      a.push_back(unreduced(field, x.emplace_back(random_below(p - 1) + 1)));
    field.inverse_batch(std::span(a).last(count), std::span(a).first(count));
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(field.to_integer(a[i + 1]) * x[i] % p, 1);
  }
}

INSTANTIATE_TEST_SUITE_P(, Products, testing::ValuesIn(every_method()), kMethodName);

TEST(MultiPow, TakesAnyModulusAndADestinationAmongTheBases) {
  for (const mpz_class& n : Integers{1, 2, 360, detail::power_of_two(700), random_bits(3000)}) {
    Product product(Field(n, {.threads = 8}));
    product.add(product.field.zero(), 0);
    for (int i = 0; i < 400; ++i) product.add(product.field.from_integer(210 * i + 1), i % 4);
    product.field.multi_pow_vartime(product.bases[2], product.bases, product.exponents);
    EXPECT_EQ(product.field.to_integer(product.bases[2]), product.value) << n;
  }
}

// These tie in their top bits, are equal, or lie far apart, which random exponents seldom do.
TEST(MultiPow, BosCosterTakesExponentsOfAnyPattern) {
  mpz_class top = random_bits(200);
  const std::vector<std::function<mpz_class(int)>> patterns = {
      [&](int) -> mpz_class { return top; },
      [&](int) -> mpz_class { return top ^ random_below(detail::power_of_two(130)); },
      [&](int i) -> mpz_class { return top >> detail::index(5 * i); },
      [](int i) -> mpz_class { return detail::power_of_two(64 * (i % 3)) + i % 2; },
      [](int i) -> mpz_class { return 1 + i % 3; }};
  for (const auto& pattern : patterns) {
    Product product(Field(named_prime("p256")));
    for (int i = 0; i < 40; ++i) product.add(product.field.from_integer(i + 2), pattern(i));
    const detail::Workload work{.terms = 40, .longest = 200};
    EXPECT_EQ(
        product.value_of(plan_bos_coster(*product.state().backend, work).run(product.terms())),
        product.value);
  }
}

TEST(MultiPow, PlansStrausForFewBasesAndBucketsForMany) {
  const Field field(named_prime("modp4096"));
  const detail::Backend& backend = *detail::FieldState::of(field).backend;
  const auto by_buckets = [&](std::size_t count) {
    const detail::Workload work{count, 256, 256 * count};
    return plan_buckets(backend, work).cost < plan_straus(backend, work).cost;
  };
  EXPECT_FALSE(by_buckets(4));
  EXPECT_TRUE(by_buckets(1000));
}

TEST(BatchErrors, NameTheLeastIndexAndChangeNothing) {
  const Field field(3 * named_prime("p521"), {.threads = 4});
  const std::vector good(2000, field.from_integer(2));
  const Integers exponents(good.size(), -1);
  std::vector r(good.size(), field.one());
  const auto expect_all_fail = [&](std::span<const Element> a, const std::string& cause) {
    EXPECT_THAT(error_of([&] { field.inverse_batch(r, a); }), HasSubstr(cause));
    EXPECT_THAT(error_of([&] { field.multi_pow_vartime(r[0], a, exponents); }), HasSubstr(cause));
    if (a.size() == good.size() && cause.find("inverse") != cause.npos) return;
    EXPECT_THAT(error_of([&] { field.pow_batch(r, a, exponents); }), HasSubstr(cause));
    EXPECT_THAT(error_of([&] { field.mul_batch(r, good, a); }), HasSubstr(cause));
  };
  expect_all_fail(std::span(good).first(7), "nothing at index 7");
  for (const std::size_t i : {0UL, 1UL, 499UL, 500UL, 1234UL, 1999UL}) {
    const std::string place = "at index " + std::to_string(i) + ", the element ";
    std::vector<Element> a = good;
    a.back() = field.zero();
    a[i] = field.from_integer(6);
    expect_all_fail(a, place + "has no inverse");
    Integers sparse(good.size(), 1);
    sparse[i] = sparse.back() = -1;
    EXPECT_THAT(error_of([&] { field.pow_batch(r, a, sparse); }), HasSubstr(place));
    EXPECT_THAT(error_of([&] { field.multi_pow_vartime(r[0], a, sparse); }), HasSubstr(place));
    a[i] = Field(7).one();
    expect_all_fail(a, place + "belongs to another field");
  }
  for (const Element& unchanged : r) ASSERT_EQ(field.to_integer(unchanged), 1);
}

TEST(PowmBatch, MatchesGmpForMixedItems) {
  Integers bases;
  Integers exponents;
  Integers moduli;
  for (int i = 0; i < 43; ++i) {
    const mpz_class& n =
        moduli.emplace_back(random_bits(i < 20 ? 1 + 61 * i : 1024) * (i % 9 == 8 ? -1 : 1));
    const mpz_class& x = bases.emplace_back(random_bits(37 * i) * (i % 4 == 3 ? -1 : 1));
    exponents.emplace_back(random_bits(i % 11 * 20) * (gcd(x, n) == 1 && i % 2 == 0 ? -1 : 1));
  }
  for (const int threads : {1, 3}) {
    const Integers results = powm_batch(bases, exponents, moduli, threads);
    ASSERT_EQ(results.size(), moduli.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      EXPECT_EQ(results[i], power_mod(bases[i], exponents[i], moduli[i])) << i;
    }
  }
}

TEST(PowmBatch, LetsOneValueServeEveryItem) {
  const Integers one = {5};
  const Integers three = {2, 3, 7};
  EXPECT_EQ(powm_batch(three, one, Integers{100}), (Integers{32, 43, 7}));
  EXPECT_EQ(powm_batch(one, three, Integers{100}), (Integers{25, 25, 25}));
  EXPECT_EQ(powm_batch(one, one, three), (Integers{1, 2, 3}));
  EXPECT_EQ(powm_batch(one, one, one), Integers{0});
  EXPECT_EQ(powm_batch({}, one, one), Integers{});
  EXPECT_EQ(powm_batch({}, {}, {}), Integers{});
}

TEST(PowmBatch, NamesTheIndexAtFault) {
  const Integers two = {2};
  const Integers minus_one = {-1};
  Integers moduli(100, 101);
  EXPECT_THAT(error_of([&] { powm_batch(two, Integers(3), moduli); }), HasSubstr("index 3"));
  EXPECT_THAT(error_of([&] { powm_batch(two, two, moduli, 0); }), HasSubstr("thread count"));
  moduli[41] = moduli[99] = 10;
  EXPECT_THAT(error_of([&] { powm_batch(two, minus_one, moduli, 4); }),
              testing::AllOf(HasSubstr("index 41"), HasSubstr("no inverse")));
  moduli[41] = 0;
  EXPECT_THAT(error_of([&] { powm_batch(two, two, moduli, 4); }),
              HasSubstr("index 41, the modulus is zero"));
}

}  // namespace
}  // namespace pmns::test
