#include <gmock/gmock.h>

#include <pmns/pmns.hpp>

namespace pmns {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Bytes = std::vector<std::uint8_t>;

TEST(RsaBatch, MatchesGmpForAnyCount) {
  const mpz_class p = named_prime("modp768");
  const mpz_class q = named_prime("p521");
  const mpz_class n = p * q;
  const mpz_class d = powm(65537, -1, (p - 1) * (q - 1));
  gmp_randclass random(gmp_randinit_mt);
  for (const int threads : {1, 3}) {
    const RsaKey key(p, q, d, threads);
    for (const std::size_t count : {0UL, 1UL, 5UL, 19UL}) {
      std::vector<mpz_class> messages = {n - 1, 0, 1, p, q};
      while (messages.size() < count) messages.emplace_back(random.get_z_range(n));
      messages.resize(count);
      std::vector<mpz_class> ciphers = messages;
      for (mpz_class& x : ciphers) mpz_powm_ui(x.get_mpz_t(), x.get_mpz_t(), 65537, n.get_mpz_t());
      EXPECT_EQ(key.private_operation_batch(ciphers), messages);
    }
  }
}

TEST(RsaBatch, TakesBlocksThatOverlap) {
  Bytes bytes = {0x0A, 0xE6, 0, 1, 0xFF};
  RsaKey(61, 53, 2753).private_operation_batch(std::span(bytes).last(4), std::span(bytes).first(4));
  EXPECT_EQ(bytes, (Bytes{0x0A, 0, 65, 0, 1}));
}

TEST(RsaBatch, NamesTheIndexAtFaultAndChangesNothing) {
  const RsaKey key(61, 53, 2753, 2);
  for (const int bad : {-1, 61 * 53, 1 << 30}) {
    const std::vector<mpz_class> inputs = {2, 3, bad};
    EXPECT_THAT([&] { return key.private_operation_batch(inputs); },
                ThrowsMessage<Error>(HasSubstr("index 2")));
  }
  Bytes results(4, 7);
  for (const Bytes& inputs : {Bytes{0, 2, 0xFF, 0}, Bytes{0, 2, 0}, Bytes{0, 2}}) {
    EXPECT_THAT([&] { key.private_operation_batch(results, inputs); },
                ThrowsMessage<Error>(HasSubstr("index 1")));
  }
  EXPECT_EQ(results, Bytes(4, 7));
}

}  // namespace
}  // namespace pmns
