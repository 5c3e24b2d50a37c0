#include "algorithms/primality.hpp"

#include "parameters/registry.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using detail::power_of_two;
using Integers = std::vector<mpz_class>;

/// Null if the method cannot serve n.
std::unique_ptr<detail::Backend> backend_for(const mpz_class& n, Method method = Method::limbs) {
  const detail::IntegerMethod& chosen = **std::ranges::find(detail::integer_methods(), method,
                                                            [](auto* m) { return m->spec.method; });
  if (detail::bit_length(n) > chosen.spec.max_bits) return nullptr;
  return chosen.make(n, {.features = detail::usable_features(), .tuning = {.emulate_ifma = true}})
      .backend;
}

class BailliePsw : public testing::TestWithParam<detail::Timing> {};
INSTANTIATE_TEST_SUITE_P(EitherTiming, BailliePsw,
                         testing::Values(detail::Timing::constant, detail::Timing::variable));

// The lists are the first terms of A001262 and A217255 in the OEIS.
TEST_P(BailliePsw, EachHalfIsFooledByItsKnownPseudoprimesAlone) {
  std::vector<int> strong;
  std::vector<int> lucas;
  for (int n = 3; n < 26'000; n += 2) {
    const auto backend = backend_for(n);
    const bool prime = gmp_says_prime(n);
    if (is_strong_probable_prime(*backend, GetParam()) != prime) strong.push_back(n);
    if (is_strong_lucas_probable_prime(*backend, GetParam()) != prime) lucas.push_back(n);
  }
  EXPECT_EQ(strong, (std::vector{2047, 3277, 4033, 4681, 8321, 15841}));
  EXPECT_EQ(lucas, (std::vector{5459, 5777, 10877, 16109, 18971, 22499, 24569, 25199}));
}

// A composite 2^p - 1 for a prime p, and a composite 2^(2^k) + 1, pass the test to the base 2.
Integers large_strong_pseudoprimes() {
  return {power_of_two(523) - 1, power_of_two(1061) - 1, power_of_two(1277) - 1,
          power_of_two(512) + 1, power_of_two(1024) + 1, power_of_two(2048) + 1};
}

Integers large_primes() {
  return {power_of_two(521) - 1,  power_of_two(1279) - 1,
          named_prime("modp768"), named_prime("modp1024") / 2,
          random_prime(600, 1),   random_prime(601, 2),
          random_prime(640, 3),   prime_after(700, power_of_two(300))};
}

TEST_P(BailliePsw, RunsOnEveryIntegerMethod) {
  for (const detail::IntegerMethod* method : detail::integer_methods()) {
    int served = 0;
    const auto expect = [&](const mpz_class& n, bool strong, bool lucas) {
      const auto backend = backend_for(n, method->spec.method);
      if (backend == nullptr) return;
      ++served;
      EXPECT_EQ(is_strong_probable_prime(*backend, GetParam()), strong)
          << method->spec.name << ' ' << n;
      EXPECT_EQ(is_strong_lucas_probable_prime(*backend, GetParam()), lucas)
          << method->spec.name << ' ' << n;
    };
    for (const mpz_class& n : large_primes()) expect(n, true, true);
    for (const mpz_class& n : large_strong_pseudoprimes()) expect(n, true, false);
    expect(named_prime("p521") * named_prime("p521"), false, false);
    EXPECT_GT(served, 8) << method->spec.name;
  }
}

TEST(IsProbablePrime, KnowsSmallNumbers) {
  for (int n = -20; n < 3000; ++n) EXPECT_EQ(is_probable_prime(n), n > 1 && gmp_says_prime(n)) << n;
}

TEST(IsProbablePrime, AcceptsPrimes) {
  for (const mpz_class& p : large_primes()) EXPECT_TRUE(is_probable_prime(p)) << p;
  EXPECT_TRUE(is_probable_prime(named_prime("ffdhe3072")));
}

// Chernick: (6k + 1)(12k + 1)(18k + 1) is a Carmichael number if its three factors are prime.
mpz_class carmichael_number(const mpz_class& k) {
  mpz_class n = 1;
  for (const int m : {6, 12, 18}) {
    EXPECT_TRUE(gmp_says_prime(m * k + 1));
    n *= m * k + 1;
  }
  return n;
}

TEST(IsProbablePrime, RefusesPseudoprimes) {
  Integers composites = large_strong_pseudoprimes();
  for (const mpz_class& n :
       Integers{561, 2047, 5459, 1093 * 1093, 3215031751, mpz_class("3317044064679887385961981"),
                power_of_two(32) + 1, power_of_two(67) - 1, power_of_two(4096) + 1,
                carmichael_number(power_of_two(400) + 912189), 2 * named_prime("modp2048"),
                named_prime("modp1024") * named_prime("modp1024"), -named_prime("modp1024")}) {
    composites.push_back(n);
  }
  for (const mpz_class& n : composites) EXPECT_FALSE(is_probable_prime(n)) << n;
}

// 2^67 - 1 passes the strong test to the base 2.
TEST(Primality, TakesFurtherRounds) {
  EXPECT_TRUE(is_stronger_probable_prime(power_of_two(89) - 1, 9));
  EXPECT_TRUE(is_stronger_probable_prime(power_of_two(1279) - 1, 3));
  EXPECT_FALSE(is_stronger_probable_prime(power_of_two(67) - 1, 9));
  for (int n = -3; n < 300; ++n)
    EXPECT_EQ(is_stronger_probable_prime(n, 2), n > 1 && gmp_says_prime(n)) << n;
}

}  // namespace
}  // namespace pmns::test
