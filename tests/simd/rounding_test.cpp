// No public call may trap, or change the controls, whatever its caller has unmasked.
#include <pmns/pmns.h>
#include <unistd.h>

#include "parameters/registry.hpp"
#include "primes/primes.hpp"
#include "tests/simd/unmasked.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

// The exponent is long enough for a relay.
void use(const Field& field) {
  const mpz_class& n = field.modulus();
  const mpz_class exponent = detail::power_of_two(1030) / 7;
  const mpz_class x = -n * n - 5;
  const Element a = field.from_integer(x);
  Element r = field.from_integer(3);
  field.pow(r, r, exponent);
  field.pow_vartime(r, r, 65537);
  field.pow_bytes(r, r, std::array<std::uint8_t, 1>{3});
  const mpz_class power = power_mod(3, exponent * 65537 * 3, n);
  EXPECT_EQ(field.to_integer(r), power);
  field.mul(r, r, a);
  field.sqr(r, r);
  for (int i = 0; i < 100; ++i) field.add(r, r, r);
  field.sub(r, r, a);
  field.neg(r, r);
  field.reduce(r, r);
  EXPECT_EQ(field.to_integer(r), modulo(x - (power * power * x * x << 100), n));
  std::vector<std::uint8_t> bytes(field.byte_length());
  field.to_bytes(bytes, r);
  EXPECT_TRUE(field.equal(field.from_bytes(bytes), r));
  field.inverse(r, a);
  EXPECT_EQ(field.to_integer(r), power_mod(x, -1, n));
  field.inverse_vartime(r, r);
  EXPECT_TRUE(field.equal(r, a));

  std::vector batch(300, a);
  field.mul_batch(batch, batch, batch);
  field.pow_batch(batch, batch, Polynomial(300, 3));
  field.inverse_batch(batch, batch);
  field.sqr_repeated(r, batch.back(), 3);
  EXPECT_EQ(field.to_integer(r), power_mod(x, -2 * 3 * 8, n));
  for (const std::size_t count : {2U, 300U}) {
    field.multi_pow_vartime(r, std::vector(count, a), Polynomial(count, 1001));
    EXPECT_EQ(field.to_integer(r), power_mod(x, 1001 * count, n));
  }

  const FixedBase fixed(field, 3, 70);
  fixed.pow(r, 65537);
  EXPECT_EQ(field.to_integer(r), power_mod(3, 65537, n));
  fixed.pow_vartime(r, 65537);
  EXPECT_EQ(field.to_integer(r), power_mod(3, 65537, n));
}

std::vector<FieldOptions> option_sets(Method method) {
  std::vector<FieldOptions> sets = {{2, Scheduler::pthread, Isa::avx512, method},
                                    {2, Scheduler::openmp, Isa::avx512, method}};
  for (const Isa isa : isas()) sets.push_back({.isa = isa, .method = method});
  return sets;
}

TEST_F(Unmasked, EveryPmnsMethod) {
  for (const detail::PmnsMethod* rules : detail::pmns_methods()) {
    const Method method = rules->spec.method;
    const Parameters made = generate(named_prime("p256"), {.method = method});
    const Parameters parameters(Parameters::from_json(made.to_json()).system());
    EXPECT_EQ(parameters.describe(), made.describe());
    EXPECT_GT(parameters.phi(), parameters.system().rho);
    for (const FieldOptions& options : option_sets(method)) {
      const Field field(parameters, options);
      use(field);
      std::mt19937_64 random(1);
      const Element a = field.from_coefficients(field.coefficients(field.from_integer(5, random)));
      EXPECT_EQ(field.to_integer(a), 5);
    }
  }
}

TEST_F(Unmasked, EveryIntegerMethod) {
  const mpz_class p = named_prime("p521");
  for (const detail::IntegerMethod* method : detail::integer_methods()) {
    for (const FieldOptions& options : option_sets(method->spec.method)) {
      if (options.method == Method::mont52 && !detail::usable_features(options.isa).ifma) continue;
      if (serves(options.method, p, options.isa)) use(Field(p, options));
    }
  }
  use(Field(named_prime("modp3072"), {.threads = 2}));
  use(Field(named_prime("modp3072"), {.threads = 2, .method = Method::twin}));
  use(Field(p * 4));
}

TEST_F(Unmasked, PowersOfIntegers) {
  for (const int bits : {2, 64, 300, 1024, 2048, 5000, 9000, 40000}) {
    for (const int offset : {2, 3}) {
      const mpz_class n = detail::power_of_two(bits) * 3 / 2 + offset;
      const mpz_class exponent = bits < 9000 ? detail::power_of_two(600) / 7 : mpz_class(77);
      const mpz_class expected = power_mod(n / 7, exponent, n);
      EXPECT_EQ(powm(n / 7, exponent, n), expected);
      EXPECT_EQ(powm_sec(n / 7, exponent, n), expected);
      EXPECT_EQ(powm(n - 1, -4, n), 1);
      EXPECT_EQ(
          powm_batch(Polynomial(bits < 5000 ? 17 : 2, n / 7), Polynomial{77}, Polynomial{n}, 2)
              .back(),
          power_mod(n / 7, 77, n));
    }
  }
}

TEST_F(Unmasked, Primes) {
  for (const std::string name : {"p256", "modp1024"}) {
    const mpz_class p = named_prime(name);
    EXPECT_TRUE(is_probable_prime(p));
    for (const int threads : {1, 2}) EXPECT_EQ(next_prime(p - 1, threads), p);
  }
  EXPECT_EQ(next_prime(1000000), 1000003);
  EXPECT_FALSE(is_probable_prime(1093 * 1093));
  EXPECT_TRUE(gmp_says_prime(detail::random_prime(130, {true, 1, [](double) {}}) / 2));
}

TEST_F(Unmasked, Rsa) {
  const mpz_class p = named_prime("modp1024");
  const mpz_class q = named_prime("modp768");
  for (const RsaKey& key : {RsaKey(p, q, 101, 2), RsaKey(generate(p), generate(q), 101, 2)}) {
    EXPECT_EQ(key.private_operation(p + 1), power_mod(p + 1, 101, p * q));
    EXPECT_EQ(key.private_operation_batch(Polynomial(17, 2)).back(), detail::power_of_two(101));
  }
}

TEST_F(Unmasked, GenerationAndFiles) {
  const mpz_class p = named_prime("p256");
  const mpz_class q = named_prime("curve25519");
  const std::string file = testing::TempDir() + "pmns-unmasked-" + std::to_string(getpid());
  generate(p * q, {.least_n = true, .factors = {p, q}, .progress = [](auto, double) {}}).save(file);
  EXPECT_EQ(Parameters::load(file).modulus(), p * q);
  std::filesystem::remove(file);

  pmns_params* parameters = nullptr;
  EXPECT_EQ(pmns_generate(&parameters, p.get_mpz_t(), nullptr), PMNS_OK);
  pmns_params_free(parameters);
}

TEST_F(Unmasked, Refusals) {
  const std::vector<std::function<void()>> refused = {
      [] { Parameters::from_json(R"({"version": 0.1})"); },
      [] { Parameters::from_json(R"({"format": "pmns", "version": 1, "delta": 1e999})"); },
      [] { Parameters::from_json(R"({"modulus": 123456789012345678901234567890123})"); },
      [] { Parameters::from_json("[1e-320]"); },
      [] {
        System system = generate(named_prime("p256")).system();
        system.delta = 60000;
        static_cast<void>(Parameters(system));
      },
      [] { generate(named_prime("p521"), {.method = Method::red64, .n = 2}); },
      [] { generate(1001); },
      [] { named_prime("modp2084"); },
      [] { parse_method("tiwn"); },
      [] { static_cast<void>(Field(mpz_class(0))); },
      [] { powm(2, -1, 4); }};
  for (const auto& action : refused) EXPECT_NE(error_of(action), "no error");
}

}  // namespace
}  // namespace pmns::test
