// Constant time on the AVX-512 kernels, which valgrind cannot run. A step takes microseconds, so
// the exponents are short.
#include "tests/constant_time/trace.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <iostream>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>

#include "algorithms/windows.hpp"
#include "field/state.hpp"
#include "integer/lanes/lanes.hpp"
#include "integer/methods.hpp"
#include "parameters/registry.hpp"

namespace pmns::test {
namespace {

class Trace : public testing::Test {
  void SetUp() override {
    if (!detail::usable_features().avx512) GTEST_SKIP() << "needs AVX-512";
  }
};

void expect_constant_time(const std::string& name, std::size_t secret_bytes,
                          const std::function<void(Secret)>& action) {
  const Comparison comparison = compare_traces(secret_bytes, action);
  std::cout << name << ": " << comparison.steps << " steps\n";
  EXPECT_EQ(comparison.difference, "") << name;
  EXPECT_GT(comparison.steps, 100) << name;
}

std::string name_of(const Field& field) {
  return std::string(to_string(field.method())) + ", " + std::to_string(field.byte_length()) +
         " bytes";
}

void check_every_operation(const Field& field) {
  ASSERT_EQ(field.isa(), Isa::avx512);
  std::vector<std::uint8_t> result(field.byte_length());
  expect_constant_time(name_of(field), field.byte_length(), [&](Secret secret) {
    const Element a = field.from_bytes(secret);
    Element r;
    field.mul(r, a, a);
    field.sqr(r, r);
    for (int i = 0; i < 4; ++i) field.add(r, r, r);
    field.sub(r, r, a);
    field.neg(r, r);
    field.reduce(r, r);
    // Long enough for every method to go on with a loose sum.
    for (int i = 0; i < 64; ++i) field.add(r, r, r);
    field.sub(r, a, r);
    field.mul(r, r, a);
    field.pow_bytes(r, r, secret.first(1));
    const bool same = field.equal(r, a);
    std::array terms{r, a};
    field.swap(same, terms[0], terms[1]);
    field.select(r, same, r, a);
    field.dot(r, terms, terms);
    field.mul_int(r, r, 121665);
    field.to_bytes(result, r);
  });
}

// At large sizes, where a conversion takes many times the steps. The secret selects the operand.
void check_products(const Field& field) {
  const detail::Backend& backend = *detail::FieldState::of(field).backend;
  const int words = backend.traits().element_words;
  detail::SecretTable table(backend, 2, words);
  const Element value = field.from_integer(field.modulus() / 3);
  table.set(1, detail::FieldState::of(field).read(value).data());
  detail::Buffer x = backend.element();
  detail::Buffer factor(static_cast<std::size_t>(
      std::max(backend.traits().quick.words, backend.traits().compact.words)));
  expect_constant_time(name_of(field), 1, [&](Secret secret) {
    table.read(x.data(), (secret[0] + 255U) >> 8);
    backend.mul(x.data(), x.data(), x.data());
    backend.sqr(x.data(), x.data());
    for (const detail::Form form : {detail::Form::quick, detail::Form::compact}) {
      backend.prepare(factor.data(), x.data(), form);
      backend.mul_prepared(x.data(), x.data(), factor.data(), form);
    }
  });
}

// The top bit is set, because the count of limbs is public.
void assign(mpz_class& x, Secret secret) {
  const std::size_t count = secret.size() / 8;
  mp_limb_t* limbs = mpz_limbs_write(x.get_mpz_t(), static_cast<mp_size_t>(count));
  std::memcpy(limbs, secret.data(), 8 * count);
  limbs[count - 1] |= mp_limb_t{1} << 63;
  mpz_limbs_finish(x.get_mpz_t(), static_cast<mp_size_t>(count));
}

mpz_class odd_modulus(int bits) {
  gmp_randclass random(gmp_randinit_default);
  const auto length = static_cast<mp_bitcnt_t>(bits);
  return random.get_z_bits(length) | mpz_class(1) << (length - 1) | 1;
}

class TraceMethod : public Trace, public testing::WithParamInterface<const detail::MethodSpec*> {};
INSTANTIATE_TEST_SUITE_P(Trace, TraceMethod,
                         testing::ValuesIn(detail::all_methods().begin(),
                                           detail::all_methods().end()),
                         [](const auto& test) { return std::string(test.param->name); });

TEST_P(TraceMethod, IsTheSameForAnySecret) {
  const Method method = GetParam()->method;
  if (GetParam()->kind == detail::Kind::pmns) {
    return check_every_operation(Field(generate(named_prime("p256"), {.method = method})));
  }
  if (method == Method::mont52 && !detail::usable_features().ifma) GTEST_SKIP() << "needs IFMA";
  if (method == Method::mont29 && !detail::usable_features().avx2) GTEST_SKIP() << "needs AVX2";
  check_every_operation(Field(odd_modulus(512), {.method = method}));
  if (method != Method::mont52 && method != Method::mont29) {
    check_every_operation(Field(odd_modulus(511) * 2, {.method = method}));
  }
  if (method == Method::limbs) return;  // GMP's code, which valgrind checks
  for (const int bits : {1024, 2048, 3072, 4096, 8192}) {
    if (bits <= GetParam()->max_bits) check_products(Field(odd_modulus(bits), {.method = method}));
  }
}

TEST_F(Trace, OfLargerSystemsIsTheSameForAnySecret) {
  const mpz_class p = named_prime("p256");
  for (const int n : {3, 7, 9, 15, 96}) {
    check_products(
        Field(generate(n == 3 ? mpz_class(1000003) : p, {.method = Method::toeplitz, .n = n})));
  }
  check_products(Field(generate(p, {.method = Method::red64, .n = 41})));
  check_products(Field(generate(p, {.method = Method::toeplitz128, .n = 32})));
  check_products(Field(
      generate(named_prime("bls12-381"), {.method = Method::red64, .external = "X^7 + X + 1"})));
  check_products(Field(generate(named_prime("modp768"), {.method = Method::spectral, .n = 64})));
  check_products(Field(generate(named_prime("modp2048"), {.method = Method::spectral})));
}

TEST_F(Trace, OfTheResidueKernelsIsTheSameForAnySecret) {
  const mpz_class p = named_prime("p256");
  check_every_operation(
      detail::tuned_field(generate(p, {.method = Method::residue}), {}, {.without_ifma = true}));
  for (const int n : {24, 64, 96}) {
    const Parameters parameters = generate(p, {.method = Method::residue, .n = n});
    check_products(Field(parameters));
    check_products(detail::tuned_field(parameters, {}, {.without_ifma = true}));
  }
}

TEST_F(Trace, OfPowmSecIsTheSameForAnySecret) {
  // With IFMA, these go to mont52, limbs and twin.
  for (const mpz_class& modulus :
       {odd_modulus(1024), mpz_class(2 * odd_modulus(255)), mpz_class(2 * odd_modulus(639))}) {
    const std::size_t bits = mpz_sizeinbase(modulus.get_mpz_t(), 2);
    mpz_class base;
    mpz_class exponent;
    expect_constant_time("powm_sec, " + std::to_string(bits) + " bits", bits / 8 + 8,
                         [&](Secret secret) {
                           assign(exponent, secret.first(8));
                           assign(base, secret.subspan(8));
                           static_cast<void>(powm_sec(base, exponent, modulus));
                         });
  }
}

TEST_F(Trace, OfASecretModulusIsTheSameForAnySecret) {
  constexpr std::size_t kBytes = 128;
  mpz_class modulus;
  mpz_class x;
  expect_constant_time("a secret modulus", 2 * kBytes, [&](Secret secret) {
    assign(modulus, secret.first(kBytes));
    mpz_limbs_modify(modulus.get_mpz_t(), 1)[0] |= 1;
    assign(x, secret);
    x.get_mpz_t()->_mp_size *= 1 - 2 * ((secret[0] + 255) >> 8);
    const auto backend = detail::secret_backend(modulus);
    backend->from_limbs(backend->element().data(), backend->divisor()(x));
  });
}

TEST_F(Trace, OfLanesIsTheSameForAnySecret) {
  detail::Features features = detail::usable_features();
  const mpz_class modulus = odd_modulus(256);
  for (const bool ifma : {false, true}) {
    if (ifma && !detail::usable_features().ifma) GTEST_SKIP() << "needs IFMA";
    features.ifma = ifma;
    expect_constant_time(ifma ? "lanes on IFMA" : "lanes on doubles", 40, [&](Secret secret) {
      const detail::Limbs exponent = detail::limbs_of(secret.first(8));
      const auto lanes =
          detail::lane_backend(std::vector(2, detail::limbs_in_place(modulus)), features);
      detail::Buffer x = lanes->element(detail::limbs_of(secret.subspan(8)));
      power(*lanes, x.data(), x.data(), std::vector<detail::LimbSpan>(2, exponent), 64);
      static_cast<void>(lanes->values(x.data()));
    });
  }
}

// The rest of a relay is products, and waits that depend on the clock.
TEST_F(Trace, OfTheBucketsIsTheSameForAnySecret) {
  constexpr int kWords = 4 * detail::kLine;
  detail::Buffer table(std::size_t{detail::kBuckets} * kWords);
  detail::Buffer x(kWords);
  expect_constant_time("buckets", 2, [&](Secret secret) {
    detail::avx512::kTableKernels.trade(x.data(), table.data(), kWords,
                                        secret[0] % detail::kBuckets, secret[1] % detail::kBuckets);
  });
}

TEST_F(Trace, ShowsAPlantedBranch) {
  const Field field(generate(named_prime("p256")));
  const auto leak = [&](Secret secret) {
    Element a = field.from_bytes(secret);
    if (!field.equal(a, field.zero())) field.sqr(a, a);
  };
  EXPECT_EQ(compare_traces(32, leak).difference.substr(0, 6), "branch");
}

// The same instructions run, and only the kernel's loads show which entry it was given.
TEST_F(Trace, ShowsAPlantedAddress) {
  const Field field(generate(named_prime("p256")));
  const std::vector table(256, field.from_integer(3));
  Element r;
  const auto leak = [&](Secret secret) { field.sqr(r, table[secret[0]]); };
  EXPECT_EQ(compare_traces(1, leak).difference.substr(0, 7), "address");
}

}  // namespace
}  // namespace pmns::test
