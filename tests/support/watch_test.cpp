#include "support/watch.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "gen/hensel.hpp"
#include "parallel/batch.hpp"
#include "support/integers.hpp"
#include "support/steps.hpp"

namespace pmns::detail {
namespace {

struct Interrupted {};

// The caller's item ends once a helper has the other, which only the watch can end.
TEST(PoolWatch, StopsAHelperAfterTheCallerIsDone) {
  Watch watch([] { throw Interrupted(); });
  const Watched watched(&watch);
  std::atomic<bool> begun{false};
  const auto body = [&](std::size_t i) {
    if (i == 1) begun = true;
    while (i == 1 || !begun) checkpoint();
  };
  EXPECT_THROW(for_each_index(2, 2, Scheduler::pthread, body), Interrupted);
}

TEST(Steps, GiveGmpsPowers) {
  gmp_randclass random(gmp_randinit_default);
  for (const int bits : {1, 2, 64, 4096, 4097, 8192, 9001, 16384, 33333}) {
    const mpz_class odd = random.get_z_bits(index(bits)) | 1;
    const mpz_class top = power_of_two(bits);
    for (const mpz_class& n : std::vector<mpz_class>{odd, odd << 5, top - 1, top, top + 1}) {
      for (const mpz_class& x :
           std::vector<mpz_class>{0, 6, n - 1, -random.get_z_bits(index(2 * bits))}) {
        const mpz_class long_exponent = random.get_z_bits(bits < 5000 ? 200U : 12U);
        for (const mpz_class& e : std::vector<mpz_class>{0, 1, long_exponent}) {
          ASSERT_EQ(power_in_steps(x, e, n), power_mod(x, e, n)) << bits;
        }
      }
    }
  }
}

// Every composite 2^p - 1 passes the strong test to the base 2, so the Lucas test must refuse it.
TEST(Steps, GiveGmpsPrimes) {
  for (int i = 65; i < 700; ++i) {
    for (const mpz_class& n : std::vector<mpz_class>{power_of_two(i) - 1, power_of_two(i) + 1,
                                                     power_of_two(70) + 2 * i + 1}) {
      ASSERT_EQ(prime_in_steps(n), is_prime(n)) << n;
    }
  }
  EXPECT_TRUE(passes_miller_rabin(power_of_two(89) - 1, 9, power_mod));
  EXPECT_FALSE(passes_miller_rabin(power_of_two(67) - 1, 9, power_mod));
}

// (X - 2)^2 (X - 3) (X - 5) (X^2 + 1), whose last factor has no root.
TEST(Steps, GiveFlintsRoots) {
  Watch watch([] {});
  const Watched watched(&watch);
  EXPECT_EQ(common_roots({60, -92, 111, -104, 52, -12, 1}, {}, power_of_two(2203) - 1),
            (std::vector<mpz_class>{2, 3, 5}));
}

}  // namespace
}  // namespace pmns::detail
