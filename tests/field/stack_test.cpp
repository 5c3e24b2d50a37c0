// Every call fits in 128 KiB of stack. large_test.cpp does the same for the slowest generations.
// Builds with sanitizers leave this out.
#include "tests/stack.hpp"

#include <thread>

#include "math/lattice.hpp"
#include "parameters/registry.hpp"
#include "tests/residue/sizes.hpp"
#include "tests/spectral/shapes.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;

// The largest n, and a modulus within 2% of the method's limit. X - gamma is a zero modulo
// E(gamma), which is a multiple of 3, and so is quick to test.
System largest_word_system(Method method, bool binomial) {
  const detail::PmnsMethod& rules = detail::pmns_method(method);
  constexpr int n = detail::kMaxDegree;
  System system{
      .method = method, .composite = true, .external = Polynomial(n + 1), .m = Polynomial(n)};
  system.external[0] = binomial ? 2 : 1;
  system.external[n / 2] = binomial ? 0 : 1;
  system.external[n] = 1;
  system.gamma = power_of_two(rules.spec.max_bits / n) * 7 / 8 / 6 * 6 + 1;
  system.modulus = detail::evaluate(system.external, system.gamma, power_of_two(kMaxModulusBits));
  system.m[0] = -system.gamma;
  system.m[1] = 1;
  if (rules.zeros == detail::Zeros::basis) {
    system.basis = detail::rotations(std::exchange(system.m, {}), system.external);
  }
  return system;
}

// mpz_powm takes more stack than any of our own calls, so it cannot be the oracle here.
mpz_class plain_power(const mpz_class& x, int exponent, const mpz_class& n) {
  mpz_class power = 1;
  for (int i = 0; i < exponent; ++i) power = power * x % n;
  return power;
}

void call_everything(const Field& field) {
  const mpz_class& n = field.modulus();
  mpz_class x = n / 7;
  while (gcd(x, n) != 1) ++x;
  const Element a = field.from_integer(x);
  const std::vector<mpz_class> exponents(4, 21);
  const mpz_class power = plain_power(x, 21, n);
  const auto expect = [&](const Element& r, const mpz_class& value) {
    EXPECT_TRUE(field.to_integer(r) == modulo(value, n));
  };
  Element r;
  field.add(r, a, a);
  field.sub(r, r, field.one());
  field.neg(r, r);
  field.reduce(r, r);
  field.mul(r, r, a);
  field.sqr(r, r);
  field.sqr_repeated(r, r, 1);
  expect(r, plain_power((1 - 2 * x) * x, 4, n));
  r = a;
  for (int i = 0; i < 200; ++i) field.add(r, r, r);
  field.mul(r, r, Element(r));  // Both are loose sums.
  expect(r, x * x << 400);
  std::vector<std::uint8_t> bytes(field.byte_length());
  field.to_bytes(bytes, a);
  EXPECT_TRUE(field.equal(field.from_bytes(bytes), a));
  field.pow(r, a, 21);
  expect(r, power);
  field.pow_vartime(r, a, 21);
  field.inverse_vartime(r, r);
  EXPECT_TRUE(field.to_integer(r) * power % n == 1);
  FixedBase(field, a, 5).pow(r, 21);
  expect(r, power);

  std::vector<Element> batch(4, a);
  field.dot(r, batch, batch);
  field.mul_int(r, r, 1000);
  field.mul_int(r, r, -2);
  expect(r, -8000 * x * x);
  field.multi_pow_vartime(r, batch, exponents);
  expect(r, plain_power(power, 4, n));
  field.pow_batch(batch, batch, exponents);
  field.mul_batch(batch, batch, batch);
  for (const Element& square : batch) expect(square, power * power);
}

// The constant-time inverse is the same for every method, and slow at these sizes.
void invert(const Field& field) {
  Element r = field.from_integer(-1);
  field.inverse(r, r);
  EXPECT_TRUE(field.to_integer(r) == field.modulus() - 1);
}

class SmallStack : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Field, SmallStack, testing::ValuesIn(kMethods), kMethodName);

TEST_P(SmallStack, HoldsTheLargestSystem) {
  const detail::PmnsMethod& method = detail::pmns_method(GetParam());
  on_small_stack([&] {
    const System system =
        GetParam() == Method::residue ? full_residue_system({128, 4})
        : method.shaped               ? full_system(128, 12)
                        : largest_word_system(GetParam(), method.zeros == detail::Zeros::rotations);
    const Parameters parameters = Parameters::from_json(Parameters(system).to_json());
    EXPECT_GT(detail::bit_length(system.modulus), 0.98 * method.spec.max_bits);
    EXPECT_THAT(parameters.describe(), HasSubstr("bound"));
    for (const Isa isa : isas()) call_everything(Field(parameters, {.isa = isa}));
    // These wait for their workers, which would otherwise be passed over on a busy machine.
    for (const Scheduler scheduler : {Scheduler::pthread, Scheduler::openmp}) {
      const int threads = scheduler == Scheduler::pthread ? 2 : 6;
      const Field field =
          detail::tuned_field(parameters, {threads, scheduler}, {.always_partition = true});
      if (threads == 2) call_everything(field);
      Element r = field.from_integer(-3);
      field.sqr(r, r);
      EXPECT_EQ(field.to_integer(r), 9);
    }
  });
}

TEST(SmallStacks, HoldTheLargestModulus) {
  on_small_stack([] {
    for (const detail::IntegerMethod* method : detail::integer_methods()) {
      const mpz_class n = random_below(power_of_two(method->spec.max_bits - 1)) * 2 + 1;
      for (const Isa isa : isas()) {
        std::optional<Field> field;
        const std::string error = error_of([&] {
          field.emplace(n, FieldOptions{.threads = 2, .isa = isa, .method = method->spec.method});
        });
        EXPECT_TRUE(field || method->spec.method != Method::limbs)
            << error;  // The others may refuse.
        if (field) call_everything(*field);
      }
    }
    const mpz_class odd = random_below(power_of_two(kMaxFieldBits - 1)) * 2 + 1;
    call_everything(Field(odd - 1));
    invert(Field(odd - 1));
  });
}

// powm gives short exponents to mpz_powm, which itself takes up to 96 KiB at this size.
TEST(SmallStacks, HoldTheLargestPowers) {
  const mpz_class odd = random_below(power_of_two(kMaxFieldBits - 1)) * 2 + 1;
  const mpz_class base = odd / 5;
  for (const mpz_class& n : {odd, mpz_class(odd - 1)}) {
    for (const mpz_class& exponent : {mpz_class(12345), random_below(power_of_two(100))}) {
      const mpz_class expected = power_mod(base, exponent, n);
      on_small_stack([&] { EXPECT_TRUE(powm(base, exponent, n) == expected); }, kDeepInGmpKib);
      on_small_stack([&] { EXPECT_TRUE(powm_sec(base, exponent, n) == expected); });
    }
  }
}

TEST(SmallStacks, HoldWhatIsBuiltOnFields) {
  const mpz_class p = power_of_two(9689) - 1;
  const mpz_class q = power_of_two(4423) - 1;
  std::vector<mpz_class> moduli;
  moduli.reserve(16);
  for (int i = 0; i < 16; ++i)
    moduli.emplace_back(random_below(power_of_two(2048 << i / 8)) * 2 + 1);
  const std::vector<mpz_class> small = {65537};
  std::vector<mpz_class> powers;
  mpz_class signature;
  on_small_stack(
      [&] {
        powers = powm_batch(small, small, moduli, 2);
        EXPECT_TRUE(next_prime(q - 2, 2) == q);
        signature = RsaKey(p, q, small[0], 2).private_operation(small[0]);
      },
      kDeepInGmpKib);
  EXPECT_TRUE(powers.back() == power_mod(small[0], small[0], moduli.back()));
  EXPECT_TRUE(signature == power_mod(small[0], small[0], p * q));
}

// Each caller needs scratch of its own, while one of them also has the field's workers.
TEST(SmallStacks, ShareOneFieldWhoseScratchIsOnTheHeap) {
  const Parameters parameters =
      generate(named_prime("p521"), {.method = Method::toeplitz128, .n = 64});
  const Field field(parameters, {.threads = 2});
  on_small_stack([&] {
    std::vector<std::thread> callers;
    for (int base = 2; base < 10; ++base) {
      callers.emplace_back([&, base] {
        const mpz_class exponent = power_of_two(1000) - base;
        Element r;
        field.pow(r, field.from_integer(base), exponent);
        EXPECT_EQ(field.to_integer(r), power_mod(base, exponent, field.modulus()));
      });
    }
    for (std::thread& caller : callers) caller.join();
  });
}

}  // namespace
}  // namespace pmns::test
