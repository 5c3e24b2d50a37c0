// Flips bits under an RSA key. Its result must then be right or an Error: a wrong one would give
// away a factor.
#include <gtest/gtest.h>

#include <algorithm>
#include <pmns/pmns.hpp>

#include "tests/support/blocks.hpp"

namespace pmns::test {
namespace {

std::vector<Block> live;
long allocations_until_fault = 0;
std::size_t victim = 0;

void forget(Block block) {
  std::erase_if(live, [&](Block other) { return other.data() == block.data(); });
}

// Each allocation is a moment at which a fault can strike.
void follow(Block block, bool lines) {
  if (--allocations_until_fault == 0 && !live.empty()) live[victim % live.size()][6] ^= 1;
  if (lines) live.push_back(block);
}

class RsaFault : public testing::TestWithParam<bool> {
 protected:
  void TearDown() override {
    on_allocation = nullptr;
    on_release = nullptr;
  }

  /// Whether the key saw a fault. It must have, or else be right.
  bool refuses(const RsaKey& key, std::size_t count) {
    try {
      for (const mpz_class& y : key.private_operation_batch(std::span(inputs).first(count))) {
        EXPECT_EQ(y, expected);
      }
      return false;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find("failed its check"), std::string::npos);
      return true;
    }
  }

  const mpz_class p = named_prime("p521");
  const mpz_class q = named_prime("brainpoolP512r1");
  const mpz_class d = GetParam() ? named_prime("modp1024") : powm(65537, -1, (p - 1) * (q - 1));
  const std::vector<mpz_class> inputs = std::vector<mpz_class>(4, p* q / 7);
  const mpz_class expected = powm(inputs[0], d, p* q);
};
INSTANTIATE_TEST_SUITE_P(WithALongPublicExponent, RsaFault, testing::Bool());

TEST_P(RsaFault, InTheWorkIsCaught) {
#ifndef NDEBUG
  GTEST_SKIP() << "a debug build asserts on a damaged operand";
#endif
  const RsaKey key(p, q, d);
  live.reserve(1000);
  int caught = 0;
  for (const std::size_t count : {1U, 4U}) {
    for (long moment = 1; moment < 300; ++moment) {
      for (victim = 0; victim < 5; ++victim) {
        allocations_until_fault = moment;
        on_allocation = follow;
        on_release = forget;
        caught += refuses(key, count) ? 1 : 0;
        TearDown();
      }
    }
  }
  EXPECT_GT(caught, 10);
}

TEST_P(RsaFault, InTheKeyIsCaught) {
  live.reserve(10000);
  on_allocation = [](Block block, bool) { live.push_back(block); };
  on_release = forget;
  const RsaKey key(p, q, d);
  TearDown();
  for (const mpz_class& part :
       {mpz_class(d % (p - 1)), mpz_class(d % (q - 1)), powm(q, -1, p), q}) {
    const Block limbs(reinterpret_cast<unsigned char*>(part.get_mpz_t()->_mp_d), 32);
    const auto holder = std::ranges::find_if(live, [&](Block block) {
      return block.size() > 32 && std::ranges::equal(block.first(32), limbs);
    });
    ASSERT_NE(holder, live.end()) << part;
    for (const std::size_t byte : {1U, 20U, 47U}) {
      (*holder)[byte] ^= 4;
      EXPECT_TRUE(refuses(key, 1) && refuses(key, 4)) << part;
      (*holder)[byte] ^= 4;
    }
  }
  EXPECT_FALSE(refuses(key, 4));
}

}  // namespace
}  // namespace pmns::test
