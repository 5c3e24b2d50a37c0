// OpenSSL's calls on EC_KEY take plain numbers. They are deprecated, but still there.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/objects.h>

#include <map>

#include "oracle.hpp"

namespace pmns::test {
namespace {

BIGNUM* to_openssl(const mpz_class& x) {
  BIGNUM* number = nullptr;
  BN_hex2bn(&number, x.get_str(16).c_str());
  return number;
}

mpz_class from_openssl(const BIGNUM* x) {
  char* text = BN_bn2hex(x);
  mpz_class value(text, 16);
  OPENSSL_free(text);
  return value;
}

TEST(Ecdsa, PassesBothWaysWithOpenSsl) {
  const std::map<std::string, int> curves = {{"brainpoolP256r1", NID_brainpoolP256r1},
                                             {"brainpoolP384r1", NID_brainpoolP384r1},
                                             {"brainpoolP512r1", NID_brainpoolP512r1},
                                             {"p256", NID_X9_62_prime256v1},
                                             {"p384", NID_secp384r1},
                                             {"p521", NID_secp521r1},
                                             {"secp256k1", NID_secp256k1}};
  for (const auto& [name, id] : curves) {
    SCOPED_TRACE(name);
    const Curve curve(name);
    const mpz_class secret = seeded_below(curve.order() - 1) + 1;
    const Point public_key = curve.mul(curve.generator(), secret);
    const Owned<EC_KEY> key(EC_KEY_new_by_curve_name(id), EC_KEY_free);
    const Owned<BIGNUM> d(to_openssl(secret), BN_free), x(to_openssl(public_key.x), BN_free),
        y(to_openssl(public_key.y), BN_free);
    ASSERT_EQ(EC_KEY_set_private_key(key.get(), d.get()), 1);
    ASSERT_EQ(EC_KEY_set_public_key_affine_coordinates(key.get(), x.get(), y.get()), 1);
    for (const bool compressed : {false, true}) {
      Bytes bytes(140);
      bytes.resize(EC_POINT_point2oct(
          EC_KEY_get0_group(key.get()), EC_KEY_get0_public_key(key.get()),
          compressed ? POINT_CONVERSION_COMPRESSED : POINT_CONVERSION_UNCOMPRESSED, bytes.data(),
          bytes.size(), nullptr));
      EXPECT_EQ(curve.encode(public_key, compressed), bytes);
      EXPECT_EQ(curve.decode(bytes), public_key);
    }
    for (const int length : {20, 32, 48, 64}) {
      Bytes digest =
          bytes_of(seeded_below(mpz_class(1) << detail::index(8 * length)), detail::index(length));
      if (length == 32) digest.assign(32, 0xff);
      if (length == 20) digest.assign(20, 0);
      const Signature ours = curve.ecdsa_sign(secret, digest);
      const Owned<ECDSA_SIG> given(ECDSA_SIG_new(), ECDSA_SIG_free);
      ECDSA_SIG_set0(given.get(), to_openssl(ours.r), to_openssl(ours.s));
      EXPECT_EQ(ECDSA_do_verify(digest.data(), length, given.get(), key.get()), 1);
      EXPECT_NE(curve.ecdsa_sign(secret, digest).r, ours.r);

      const Owned<ECDSA_SIG> made(ECDSA_do_sign(digest.data(), length, key.get()), ECDSA_SIG_free);
      const Signature theirs{from_openssl(ECDSA_SIG_get0_r(made.get())),
                             from_openssl(ECDSA_SIG_get0_s(made.get()))};
      EXPECT_TRUE(curve.ecdsa_verify(public_key, digest, theirs));
      Bytes der(256);
      std::uint8_t* end = der.data();
      der.resize(detail::index(i2d_ECDSA_SIG(made.get(), &end)));
      EXPECT_EQ(to_der(theirs), der);
      EXPECT_TRUE(curve.ecdsa_verify_der(public_key, digest, der));
      digest[0] ^= 1;
      EXPECT_FALSE(curve.ecdsa_verify(public_key, digest, theirs));
    }
  }
}

TEST(Ecdsa, WorksOnAQuarticForKeysInTheSubgroup) {
  const Curve curve(spec_of("quartic25519"));
  const Point key = curve.mul(curve.generator(), 9), two{0, curve.spec().p - 1};
  const Bytes digest(32, 7);
  const Signature signature = curve.ecdsa_sign(9, digest, 11);
  EXPECT_EQ(signature.r, plain_mul(curve.spec(), curve.generator(), 11).x % curve.order());
  EXPECT_TRUE(curve.ecdsa_verify(key, digest, signature));
  EXPECT_FALSE(curve.ecdsa_verify(key, Bytes(32, 8), signature));
  EXPECT_THAT(refusal([&] { (void)curve.ecdsa_verify(curve.add(key, two), digest, signature); }),
              HasSubstr("subgroup"));
  EXPECT_THAT(refusal([&] {
                (void)curve.ecdsa_verify({0, 1}, digest, signature);
              }),
              HasSubstr("infinity"));
}

TEST(Ecdsa, RefusesWhatCannotBeADigest) {
  for (const auto& [name, most] : {std::pair("p256", 64U), {"p521", 66U}}) {
    const Curve curve(name);
    const Point key = curve.mul(curve.generator(), 9);
    const Signature good = curve.ecdsa_sign(9, Bytes(most, 1));
    EXPECT_TRUE(curve.ecdsa_verify(key, Bytes(most, 1), good));
    for (const Bytes& bad : {Bytes(), Bytes(most + 1, 1)}) {
      EXPECT_THAT(refusal([&] { (void)curve.ecdsa_sign(9, bad); }), HasSubstr("pass the hash"));
      EXPECT_THAT(refusal([&] { (void)curve.ecdsa_verify(key, bad, good); }),
                  HasSubstr("pass the hash"));
    }
  }
}

// RFC 6979, appendix A.2.5: the SHA-256 of "sample".
TEST(Ecdsa, TakesTheCallersNonce) {
  const Curve curve("p256");
  const mpz_class secret("0xc9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721");
  const mpz_class nonce("0xa6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60");
  const mpz_class r("0xefd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716");
  const mpz_class s("0xf7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8");
  const Bytes digest =
      bytes_of(mpz_class("0xaf2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf"), 32);
  const Signature signature = curve.ecdsa_sign(secret, digest, nonce);
  EXPECT_EQ(signature.r, r);
  EXPECT_EQ(signature.s, s);
  Bytes bytes(64);
  curve.ecdsa_sign_bytes(bytes, bytes_of(secret, 32), digest, bytes_of(nonce, 32));
  EXPECT_EQ(bytes, bytes_of((r << 256) + s, 64));
  EXPECT_THAT(refusal([&] { curve.ecdsa_sign_bytes(bytes, Bytes(31, 1), digest); }),
              HasSubstr("secret must have 32 bytes"));
}

TEST(Ecdsa, TellsBadInputFromABadSignature) {
  const Curve curve("brainpoolP256r1");
  const mpz_class& n = curve.order();
  const Bytes digest(32, 7);
  const Point key = curve.mul(curve.generator(), 9);
  const Signature good = curve.ecdsa_sign(9, digest);
  EXPECT_TRUE(curve.ecdsa_verify(key, digest, good));
  EXPECT_TRUE(curve.ecdsa_verify(key, digest, {good.r, n - good.s}));
  for (const mpz_class& shift : std::vector<mpz_class>{n, -n, n << 999}) {
    EXPECT_FALSE(curve.ecdsa_verify(key, digest, {good.r + shift, good.s}));
    EXPECT_FALSE(curve.ecdsa_verify(key, digest, {good.r, good.s + shift}));
  }
  EXPECT_FALSE(curve.ecdsa_verify(key, digest, {0, 0}));
  for (const mpz_class& bad : std::vector<mpz_class>{0, -1, n, n + 1, n << 64}) {
    EXPECT_THAT(refusal([&] { (void)curve.ecdsa_sign(bad, digest); }), HasSubstr("secret is out"));
    EXPECT_THAT(refusal([&] { (void)curve.ecdsa_sign(9, digest, bad); }),
                HasSubstr("nonce is out"));
  }
  EXPECT_THAT(refusal([&] { (void)curve.ecdsa_verify(kInfinity, digest, good); }),
              HasSubstr("infinity"));
  EXPECT_THAT(refusal([&] {
                (void)curve.ecdsa_verify({1, 1}, digest, good);
              }),
              HasSubstr("public key is not on the curve"));
  EXPECT_THAT(refusal([&] { (void)Curve("jubjub").ecdsa_sign(9, digest); }),
              HasSubstr("Weierstrass"));
}

TEST(Ecdsa, MeetsTheSumsThatAChainCannotTake) {
  const Curve curve("secp256k1");
  const mpz_class& n = curve.order();
  const Point& g = curve.generator();
  const mpz_class r = curve.mul(g, 2).x;
  // The two halves are G and G, and then -G and G.
  EXPECT_TRUE(curve.ecdsa_verify(g, bytes_of(r, 32), {r, r}));
  EXPECT_FALSE(curve.ecdsa_verify(g, bytes_of(n - r, 32), {r, r}));
  EXPECT_THAT(refusal([&] { (void)curve.ecdsa_sign(1, bytes_of(n - r, 32), 2); }),
              HasSubstr("s = 0"));
}

TEST(Ecdsa, WorksWhereTheOrderIsFarBelowP) {
  const Curve toy({.p = 17, .a = 2, .b = 2, .generator = {5, 1}, .order = 19});
  for (const Curve& curve : {Curve("bls12-377"), Curve(largest_curve()), toy}) {
    const Bytes digest(32, 0xa7);
    const mpz_class secret = curve.order() - 2;
    EXPECT_TRUE(curve.ecdsa_verify(curve.mul(curve.generator(), secret), digest,
                                   curve.ecdsa_sign(secret, digest)));
  }
}

}  // namespace
}  // namespace pmns::test
