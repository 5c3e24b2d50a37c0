#include "primes/primes.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

// The sum is that of the numbers as their standards print them.
TEST(NamedPrimes, AreThoseOfTheirStandards) {
  mpz_class sum;
  for (const std::string& name : prime_names()) {
    const mpz_class p = named_prime(name);
    EXPECT_TRUE(detail::is_named_prime(p) && !detail::is_named_prime(p - 2)) << name;
    sum += p;
  }
  EXPECT_EQ(sum % (detail::power_of_two(89) - 1), 0x102d658f82044bad77abda2_mpz);
}

}  // namespace
}  // namespace pmns::test
