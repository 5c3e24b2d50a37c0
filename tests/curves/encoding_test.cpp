#include <pmns/curves.h>

#include "oracle.hpp"

namespace pmns::test {
namespace {

class EachEncoding : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Curves, EachEncoding, testing::ValuesIn(test_curves()), kCurveName);

// Whatever decodes is the one encoding of a point that the curve takes.
TEST_P(EachEncoding, IsOneToOne) {
  const Curve curve(spec_of(GetParam()));
  const Point q = curve.mul(curve.generator(), seeded_below(curve.order()));
  for (const Point& point : {q, curve.neg(q), kInfinity}) {
    for (const bool compressed : {true, curve.spec().form == CurveForm::edwards}) {
      const Bytes good = curve.encode(point, compressed);
      EXPECT_EQ(curve.decode(good), point);
      EXPECT_LE(good.size(), std::size_t{PMNS_CURVE_MAX_BYTES});
      for (const std::size_t length : {std::size_t{0}, good.size() - 1, good.size() + 1}) {
        Bytes bad = good;
        bad.resize(length);
        EXPECT_THAT(refusal([&] { (void)curve.decode(bad); }), HasSubstr("byte"));
      }
      for (int i = 0; i < 12; ++i) {
        Bytes changed = good;
        const std::size_t at =
            i < 8 ? (i < 4 ? 0 : good.size() - 1) : seeded_below(good.size()).get_ui();
        changed[at] ^= static_cast<std::uint8_t>(1 << seeded_below(8).get_ui());
        Point found;
        if (refusal([&] { found = curve.decode(changed); }) != "no error") continue;
        EXPECT_TRUE(curve.contains(found));
        EXPECT_EQ(curve.encode(found, compressed), changed);
      }
    }
  }
}

TEST(Encodings, NameWhatIsWrong) {
  const Curve p256("p256"), edwards("ed25519");
  const auto error = [](const Curve& curve, Bytes bytes, std::uint8_t first, std::uint8_t last) {
    bytes.front() = first;
    bytes.back() = last;
    return refusal([&] { (void)curve.decode(bytes); });
  };
  EXPECT_THAT(error(p256, Bytes(33, 0xff), 2, 0xff), HasSubstr("not below p"));
  EXPECT_THAT(error(p256, Bytes(33), 2, 1), HasSubstr("not on the curve"));
  EXPECT_THAT(error(p256, Bytes(65), 4, 1), HasSubstr("not on the curve"));
  EXPECT_THAT(error(p256, Bytes(65), 6, 1), HasSubstr("starts with"));
  EXPECT_THAT(error(edwards, Bytes(32, 0xff), 0xee, 0x7f), HasSubstr("not below p"));
  EXPECT_THAT(error(edwards, Bytes(32), 1, 0x80), HasSubstr("not on the curve"));
  EXPECT_THAT(error(Curve("bls12-377"), Bytes(49), 2, 2), HasSubstr("subgroup"));
  EXPECT_THAT(refusal([&] { (void)edwards.encode(kInfinity, false); }), HasSubstr("compressed"));
  EXPECT_EQ(Curve(ed448()).encode(kInfinity).size(), 57U);
}

TEST(Encodings, OfSignaturesAreStrictDer) {
  const Bytes good = {0x30, 7, 2, 1, 0, 2, 2, 0, 0x80};
  EXPECT_EQ(to_der({0, 128}), good);
  EXPECT_EQ(signature_from_der(good).s, 128);
  const Curve curve("p256");
  for (const Bytes& bad : std::vector<Bytes>{{},
                                             {0x30},
                                             {0x30, 7, 2, 1, 1, 2, 2, 0, 1},
                                             {0x30, 6, 2, 1, 1, 2, 1, 0x80},
                                             {0x30, 6, 2, 1, 1, 2, 1, 1, 0},
                                             {0x30, 0x81, 6, 2, 1, 1, 2, 1, 1},
                                             {0x30, 0x84, 0xff, 0xff, 0xff, 0xff}}) {
    EXPECT_THAT(refusal([&] { signature_from_der(bad); }), HasSubstr("not DER"));
    EXPECT_FALSE(curve.ecdsa_verify_der(curve.generator(), good, bad));
  }
  EXPECT_THAT(refusal([] { to_der({-1, 1}); }), HasSubstr("from 0"));
}

TEST(Encodings, WorkFromCWithTheMapsAndEddsa) {
  pmns_curve *curve = nullptr, *target = nullptr;
  pmns_curve_map* map = nullptr;
  ASSERT_EQ(pmns_curve_named(&curve, "ed25519"), PMNS_OK);
  const Bytes seed(32, 9);
  std::uint8_t key[32], signature[64], bytes[PMNS_CURVE_MAX_BYTES];
  int valid = 0;
  EXPECT_EQ(pmns_eddsa_public(curve, key, seed.data(), 31), PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_eddsa_public(curve, key, seed.data(), 32), PMNS_OK);
  EXPECT_EQ(pmns_eddsa_sign(curve, signature, seed.data(), 32, nullptr, 0), PMNS_OK);
  EXPECT_EQ(pmns_eddsa_verify(curve, &valid, key, 32, nullptr, 0, signature, 64), PMNS_OK);
  EXPECT_EQ(valid, 1);

  pmns_point point;
  pmns_point_init(&point);
  ASSERT_EQ(pmns_curve_map_new(&map, curve, "weierstrass"), PMNS_OK);
  ASSERT_EQ(pmns_curve_map_target(&target, map), PMNS_OK);
  EXPECT_EQ(pmns_curve_decode(curve, &point, key, 32), PMNS_OK);
  EXPECT_EQ(pmns_curve_map_forward(map, &point, &point), PMNS_OK);
  std::size_t length = 64;
  EXPECT_EQ(pmns_curve_encode(target, bytes, &length, &point, 0), PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_curve_map_backward(map, &point, &point), PMNS_OK);
  EXPECT_EQ(pmns_curve_encode(curve, bytes, &length, &point, 1), PMNS_OK);
  EXPECT_EQ(Bytes(bytes, bytes + length), Bytes(key, key + 32));

  mpz_class r, s;
  length = sizeof bytes;
  EXPECT_EQ(pmns_signature_to_der(bytes, &length, point.x, point.y), PMNS_OK);
  EXPECT_EQ(pmns_signature_from_der(r.get_mpz_t(), s.get_mpz_t(), bytes, length), PMNS_OK);
  EXPECT_TRUE(r == mpz_class(point.x) && s == mpz_class(point.y));
  pmns_point_clear(&point);
  pmns_curve_map_free(map);
  pmns_curve_free(target);
  pmns_curve_free(curve);
}

}  // namespace
}  // namespace pmns::test
