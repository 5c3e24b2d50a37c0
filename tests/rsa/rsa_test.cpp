#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>

namespace pmns {
namespace {

constexpr unsigned long kPublicExponent = 65537;

struct KeyPair {
  KeyPair(const mpz_class& p, const mpz_class& q, int threads, Method method = Method::automatic)
      : key(generate(p, {.method = method}), generate(q, {.method = method}),
            private_exponent((p - 1) * (q - 1)), threads) {}

  static mpz_class private_exponent(const mpz_class& order) {
    mpz_class d = kPublicExponent;
    mpz_invert(d.get_mpz_t(), d.get_mpz_t(), order.get_mpz_t());
    return d;
  }

  [[nodiscard]] bool decrypts(const mpz_class& message) const {
    mpz_class cipher;
    mpz_powm_ui(cipher.get_mpz_t(), message.get_mpz_t(), kPublicExponent,
                key.modulus().get_mpz_t());
    return key.private_operation(cipher) == message;
  }

  RsaKey key;
};

TEST(Rsa, DecryptsEveryMessageOfASmallKey) {
  const KeyPair pair(61, 53, 1);
  for (int message = 0; message < 61 * 53; ++message)
    ASSERT_TRUE(pair.decrypts(message)) << message;
}

TEST(Rsa, TakesPrimesOfUnequalLengthInEitherOrder) {
  gmp_randclass random(gmp_randinit_mt);
  const mpz_class large = named_prime("p521");
  const mpz_class small = named_prime("curve25519");
  for (const Method method :
       {Method::red64, Method::toeplitz128, Method::spectral, Method::residue}) {
    for (const KeyPair& pair : {KeyPair(large, small, 1, method), KeyPair(small, large, 2, method),
                                KeyPair(large, 3, 2, method)}) {
      const mpz_class& n = pair.key.modulus();
      for (const mpz_class& message :
           std::vector<mpz_class>{0, 1, n - 1, large, n / large, random.get_z_range(n)}) {
        EXPECT_TRUE(pair.decrypts(message)) << to_string(method) << ' ' << message;
      }
    }
  }
}

TEST(Rsa, PadsBytesToTheLengthOfTheModulus) {
  const RsaKey key(generate(61), generate(53), 2753);
  std::array<std::uint8_t, 2> block = {0x0A, 0xE6};
  key.private_operation(block, block);
  EXPECT_EQ(block, (std::array<std::uint8_t, 2>{0, 65}));
}

TEST(Rsa, WorksOnTwoThreadsInAChildAfterFork) {
  const KeyPair pair(named_prime("p521"), named_prime("curve25519"), 2);
  ASSERT_TRUE(pair.decrypts(12345));
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(pair.decrypts(67890) ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(Rsa, RefusesBadKeysAndInputs) {
  const Parameters p = generate(61);
  const Parameters q = generate(53);
  EXPECT_THROW(RsaKey(p, p, 7), Error);
  EXPECT_THROW(RsaKey(p, q, 15), Error);
  EXPECT_THROW(RsaKey(p, q, -7), Error);
  EXPECT_THROW(RsaKey(p, q, 7, 0), Error);
  EXPECT_THROW(RsaKey(p, generate(35, {.factors = {5, 7}}), 7), Error);

  const RsaKey key(p, q, 2753);
  EXPECT_THROW((void)key.private_operation(-1), Error);
  EXPECT_THROW((void)key.private_operation(key.modulus()), Error);
  std::array<std::uint8_t, 2> modulus = {0x0C, 0xA1};
  std::array<std::uint8_t, 3> too_long{};
  EXPECT_THROW(key.private_operation(modulus, modulus), Error);
  EXPECT_THROW(key.private_operation(too_long, too_long), Error);
}

}  // namespace
}  // namespace pmns
