#include "rsa/halves.hpp"

#include "parameters/registry.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

// On emulated IFMA, with a different modulus in each half of the kernel.
TEST(RsaHalves, ShareAKernel) {
  using detail::limbs_in_place;
  const detail::BackendOptions options{.tuning = {.emulate_ifma = true}};
  const mpz_class primes[] = {named_prime("modp1024"), next_prime(random_bits(1020))};
  const mpz_class d = powm(65537, -1, (primes[0] - 1) * (primes[1] - 1)), x = random_bits(2000);
  for (const Method method : {Method::mont52, Method::mont29, Method::residue}) {
    if (!serves(method, primes[0])) continue;
    std::vector<detail::RsaHalf> halves;
    for (const mpz_class& p : primes) {
      halves.emplace_back(method != Method::residue
                              ? detail::integer_backend(p, method, options)
                              : detail::pmns_backend(generate(p, {.method = method}), options),
                          false, d);
    }
    ASSERT_TRUE(halves[0].backend->pairs_with(*halves[1].backend));
    for (const mpz_class& e : Polynomial{65537, 0}) {
      const std::vector input{limbs_in_place(x)};
      const auto start = [&](const detail::RsaHalf& half) {
        return detail::CheckedPowers(*half.backend, input, {half.exponent}, {half.sum_of_blocks}, e,
                                     1024);
      };
      detail::CheckedPowers work[] = {start(halves[0]), start(halves[1])};
      detail::CheckedPowers::raise({&work[0], &work[1]});
      for (const std::size_t k : {0U, 1U}) {
        const std::vector<detail::Limbs> y = work[k].values();
        EXPECT_EQ(detail::integer_of(y[0]), power_mod(x, d, primes[k]));
        EXPECT_NE(work[k].vouch_for(detail::spans_of(y), input), 0U);
      }
    }
  }
}

TEST(RsaHalves, PairInAKeyOfTwoSystems) {
  const mpz_class p = named_prime("modp1024"), q = next_prime(random_bits(1000));
  const mpz_class d = powm(65537, -1, (p - 1) * (q - 1));
  const Polynomial inputs{0, p, p * q - 1, random_bits(2000), 2};
  for (const int threads : {1, 3}) {
    const RsaKey key(generate(p, {.method = Method::residue}),
                     generate(q, {.method = Method::residue}), d, threads);
    const Polynomial found = key.private_operation_batch(inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      EXPECT_EQ(found[i], power_mod(inputs[i], d, p * q));
    EXPECT_EQ(key.private_operation(inputs[3]), found[3]);
  }
}

}  // namespace
}  // namespace pmns::test
