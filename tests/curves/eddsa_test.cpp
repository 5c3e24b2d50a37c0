#include <openssl/evp.h>

#include "oracle.hpp"

namespace pmns::test {
namespace {

Bytes from_hex(const std::string& digits) {
  return bytes_of(mpz_class(digits, 16), digits.size() / 2);
}

// RFC 8032, section 7.1, tests 1 and 2.
TEST(Eddsa, GivesTheRfcsNumbers) {
  const struct {
    const char *seed, *key;
    Bytes message;
    const char* signature;
  } cases[] = {{"9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
                "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
                {},
                "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
                "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b"},
               {"4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
                "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
                {0x72},
                "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
                "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00"}};
  for (const Curve& curve : {Curve("ed25519"), Curve(ed25519(), std::nullopt)}) {
    for (const auto& each : cases) {
      EXPECT_THAT(curve.eddsa_public(from_hex(each.seed)),
                  testing::ElementsAreArray(from_hex(each.key)));
      EXPECT_THAT(curve.eddsa_sign(from_hex(each.seed), each.message),
                  testing::ElementsAreArray(from_hex(each.signature)));
      EXPECT_TRUE(curve.eddsa_verify(from_hex(each.key), each.message, from_hex(each.signature)));
    }
  }
}

TEST(Eddsa, PassesBothWaysWithOpenSsl) {
  const Curve curve("ed25519");
  for (std::size_t length = 1; length < 300; length += 13) {
    const Bytes seed = bytes_of(seeded_below(mpz_class(1) << 256), 32);
    const Bytes message = bytes_of(seeded_below(mpz_class(1) << 8 * length), length);
    const Owned<EVP_PKEY> key(
        EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, seed.data(), 32), EVP_PKEY_free);
    const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EddsaSignature theirs{}, ours = curve.eddsa_sign(seed, message);
    std::size_t size = theirs.size();
    EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get());
    EVP_DigestSign(context.get(), theirs.data(), &size, message.data(), length);
    EXPECT_EQ(ours, theirs);
    EXPECT_TRUE(curve.eddsa_verify(curve.eddsa_public(seed), message, theirs));
    EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get());
    EXPECT_EQ(EVP_DigestVerify(context.get(), ours.data(), size, message.data(), length), 1);
    ours[length % 64] ^= 4;
    EXPECT_FALSE(curve.eddsa_verify(curve.eddsa_public(seed), message, ours));
  }
}

TEST(Eddsa, RefusesWhatIsNotCanonical) {
  const Curve curve("ed25519");
  const auto little = [](const mpz_class& x) {
    const Bytes bytes = bytes_of(x, 32);
    return Bytes(bytes.rbegin(), bytes.rend());
  };
  // Under the neutral key, R = S B holds for every message.
  const auto accepts = [&](const mpz_class& key, const mpz_class& r, const mpz_class& s) {
    Bytes signature = little(r);
    std::ranges::copy(little(s), std::back_inserter(signature));
    return curve.eddsa_verify(little(key), {}, signature);
  };
  const mpz_class &p = curve.spec().p, sign = mpz_class(1) << 255;
  EXPECT_TRUE(accepts(1, 1, 0));
  EXPECT_FALSE(accepts(1, 1, curve.order()));
  for (const mpz_class& alias : {mpz_class(p + 1), mpz_class(sign + 1), mpz_class(2)}) {
    EXPECT_FALSE(accepts(alias, 1, 0));
    EXPECT_FALSE(accepts(1, alias, 0));
  }
  EXPECT_FALSE(accepts(1, p - 1, 0)) << "only the equation with the cofactor holds";
  EXPECT_FALSE(curve.eddsa_verify(little(1), {}, Bytes(63)));
  EXPECT_THAT(refusal([&] { (void)curve.eddsa_verify(Bytes(31), {}, Bytes(64)); }),
              HasSubstr("32 bytes"));
  EXPECT_THAT(refusal([&] { (void)curve.eddsa_sign(Bytes(64), {}); }), HasSubstr("32 bytes"));
  EXPECT_THAT(refusal([&] { (void)Curve("jubjub").eddsa_public(Bytes(32)); }),
              HasSubstr("ed25519"));
}

}  // namespace
}  // namespace pmns::test
