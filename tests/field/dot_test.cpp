// Sums of products, small multiples and choices.
#include "tests/field/every_method.hpp"
#include "tests/residue/sizes.hpp"

namespace pmns::test {
namespace {

mpz_class plain_dot(const Field& field, std::span<const Element> a, std::span<const Element> b) {
  mpz_class sum;
  for (std::size_t i = 0; i < a.size(); ++i) sum += field.to_integer(a[i]) * field.to_integer(b[i]);
  return sum % field.modulus();
}

class Mixed : public OnEveryMethod {
 protected:
  // Reduced elements, the extreme values, sums that fill the room, and loose sums.
  [[nodiscard]] std::vector<Element> operands(std::size_t count) const {
    std::vector<Element> all;
    while (all.size() < count) {
      const long kind = random_below(8).get_si();
      Element x = field.from_integer(kind == 0 ? 0 : kind == 1 ? p - 1 : random_below(p));
      for (int i = 0; i < (kind == 2 ? 1 : kind == 3 ? 3 : kind == 4 ? 9 : 0); ++i)
        field.add(x, x, x);
      all.push_back(x);
    }
    return all;
  }

  const Field field = make_field();
};
INSTANTIATE_TEST_SUITE_P(, Mixed, testing::ValuesIn(every_method()), kMethodName);

TEST_P(Mixed, DotMatchesGmpAtAnyLength) {
  for (const std::size_t count : {0UL, 1UL, 2UL, 7UL, 8UL, 56UL, 57UL, 300UL}) {
    std::vector<Element> a = operands(count);
    const std::vector<Element> b = operands(count);
    const mpz_class expected = plain_dot(field, a, b);
    Element fresh;
    Element& r = count % 2 == 0 ? fresh : a[count / 2];
    field.dot(r, a, b);
    EXPECT_EQ(field.to_integer(r), expected) << count;
    field.sqr(r, r);
    EXPECT_EQ(field.to_integer(r), expected * expected % p) << count;
  }
}

TEST_P(Mixed, SmallMultiplesMatchGmp) {
  std::vector<std::int64_t> factors = {121665, INT64_MAX, INT64_MIN, std::int64_t{1} << 60,
                                       -(1L << 40)};
  for (const std::int64_t k : {0, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 127, 128, 129})
    factors.insert(factors.end(), {k, -k});
  for (const std::int64_t k : factors) {
    for (Element& a : operands(4)) {
      const mpz_class expected = modulo(field.to_integer(a) * k, p);
      Element r;
      field.mul_int(r, a, k);
      field.mul_int(a, a, k);
      EXPECT_EQ(field.to_integer(a), expected) << k;
      field.sqr(r, r);
      EXPECT_EQ(field.to_integer(r), expected * expected % p) << k;
    }
  }
}

TEST_P(Mixed, SelectsAndSwapsWithAnyAliasing) {
  for (int round = 0; round < 36; ++round) {
    const bool condition = round % 2 == 0;
    std::vector<Element> x = operands(3);
    const mpz_class a = field.to_integer(x[0]), b = field.to_integer(x[1]);
    const int larger = std::max(x[0].magnitude(), x[1].magnitude());
    std::vector<Element> y = x;
    field.swap(condition, y[0], y[1]);
    field.swap(condition, y[0], y[0]);
    EXPECT_EQ(field.to_integer(y[0]), condition ? b : a);
    EXPECT_EQ(field.to_integer(y[1]), condition ? a : b);
    EXPECT_EQ(field.is_zero(x[0]), a == 0);
    Element& r = x[detail::index(round % 3)];
    field.select(r, condition, x[0], x[1]);
    EXPECT_EQ(field.to_integer(r), condition ? a : b);
    EXPECT_THAT((std::array{r.magnitude(), y[0].magnitude(), y[1].magnitude()}),
                testing::Each(larger));
  }
}

TEST_P(Mixed, RefusalsLeaveTheDestination) {
  const Element stranger = Field(p).one();
  std::vector<Element> a = operands(100), b = a;
  Element r = field.from_integer(5);
  EXPECT_THAT(error_of([&] { field.dot(r, a, std::span(b).first(99)); }), HasSubstr("length"));
  b[98] = stranger;
  EXPECT_THAT(error_of([&] { field.dot(r, a, b); }),
              HasSubstr("index 98, the element belongs to another field"));
  const std::vector<std::function<void()>> calls = {
      [&] { field.mul_int(r, stranger, 0); }, [&] { field.select(r, true, a[0], stranger); },
      [&] { field.swap(true, r, b[98]); },    [&] { field.dot(b[98], {}, {}); },
      [&] { (void)field.is_zero(stranger); }, [&] { (void)field.jacobi(stranger); },
      [&] { field.sqrt(r, stranger); }};
  for (const auto& call : calls) EXPECT_THAT(error_of(call), HasSubstr("another field"));
  EXPECT_EQ(field.to_integer(r), 5);
}

TEST(Dot, PassesTheTopLimbForAnyParity) {
  for (const mpz_class& n :
       Polynomial{1, 2, 3, detail::power_of_two(128) - 1, detail::power_of_two(192) - 2}) {
    const Field field(n, {.method = Method::limbs});
    const std::vector a(1000, field.from_integer(-1));
    Element r;
    field.dot(r, a, a);
    EXPECT_EQ(field.to_integer(r), 1000 % n);
  }
}

// Equal terms with every coefficient at its bound fill a group, and then several.
TEST(Dot, OfResidueReachesItsBoundOnEveryKernel) {
  for (const int delta : {0, 3}) {
    const Parameters parameters(full_residue_system({16, 2}, delta, 2));
    for (const Isa isa : isas()) {
      const Field field(parameters, {.isa = isa});
      const auto full = static_cast<std::size_t>(detail::backend_of(field).traits().dot.max_weight /
                                                 (delta + 1) / (delta + 1));
      for (const Polynomial& extreme : extreme_operands(parameters)) {
        const Element x = field.from_coefficients(extreme);
        for (const std::size_t count : {std::size_t{1}, full, full + 1, 5 * full + 2}) {
          const std::vector a(count, x);
          Element r;
          field.dot(r, a, a);
          const mpz_class value = field.to_integer(x);
          EXPECT_EQ(field.to_integer(r), value * value * count % field.modulus());
          EXPECT_LE(detail::max_norm(field.coefficients(r)),
                    r.magnitude() * (parameters.system().rho - 1));
        }
      }
    }
  }
}

TEST(Random, ReachesEveryValueAboutEqually) {
  const Field field(6);
  std::array<int, 6> counts{};
  for (int i = 0; i < 6000; ++i) ++counts.at(field.to_integer(field.random()).get_ui());
  EXPECT_THAT(counts, testing::Each(testing::AllOf(testing::Gt(750), testing::Lt(1250))));
  const Field large(named_prime("modp1024"));
  EXPECT_GT(large.to_integer(large.random()), detail::power_of_two(960));
}

}  // namespace
}  // namespace pmns::test
