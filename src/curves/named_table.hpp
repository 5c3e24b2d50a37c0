// Curve constants, in hexadecimal. They come from the Zcash protocol (JubJub, with the base of
// Sapling's spending keys), RFC 5639, RFC 8032, SEC 2, and gnark-crypto and arkworks (G1 of
// BLS12-377).
#pragma once
#include <pmns/curves.hpp>

namespace pmns::detail::curves {

struct NamedCurve {
  const char* name;
  const char* prime = name;
  CurveForm form;
  const char* a;
  const char* b_or_d;
  const char* x;
  const char* y;
  const char* order;
  const char* cofactor;
};

inline constexpr NamedCurve kNamedCurves[] = {
    {.name = "jubjub",
     .form = CurveForm::edwards,
     .a = "-1",
     .b_or_d = "2a9318e74bfa2b48f5fd9207e6bd7fd4292d7f6d37579d2601065fd6d6343eb1",
     .x = "926d4f32059c712d418a7ff26753b6ad5b9a7d3ef8e282747bf46920a95a753",
     .y = "57a1019e6de9b67553bb37d0c21cfd056d65674dcedbddbc305632adaaf2b530",
     .order = "e7db4ea6533afa906673b0101343b00a6682093ccc81082d0970e5ed6f72cb7",
     .cofactor = "8"},
    {.name = "brainpoolP256r1",
     .form = CurveForm::weierstrass,
     .a = "7d5a0975fc2c3057eef67530417affe7fb8055c126dc5c6ce94a4b44f330b5d9",
     .b_or_d = "26dc5c6ce94a4b44f330b5d9bbd77cbf958416295cf7e1ce6bccdc18ff8c07b6",
     .x = "8bd2aeb9cb7e57cb2c4b482ffc81b7afb9de27e1e3bd23c23a4453bd9ace3262",
     .y = "547ef835c3dac4fd97f8461a14611dc9c27745132ded8e545c1d54c72f046997",
     .order = "a9fb57dba1eea9bc3e660a909d838d718c397aa3b561a6f7901e0e82974856a7",
     .cofactor = "1"},
    {.name = "brainpoolP384r1",
     .form = CurveForm::weierstrass,
     .a = "7bc382c63d8c150c3c72080ace05afa0c2bea28e4fb22787139165efba91f90f8aa5814a503ad4eb"
          "04a8c7dd22ce2826",
     .b_or_d = "4a8c7dd22ce28268b39b55416f0447c2fb77de107dcd2a62e880ea53eeb62d57cb4390295dbc9943"
               "ab78696fa504c11",
     .x = "1d1c64f068cf45ffa2a63a81b7c13f6b8847a3e77ef14fe3db7fcafe0cbd10e8e826e03436d646aa"
          "ef87b2e247d4af1e",
     .y = "8abe1d7520f9c2a45cb1eb8e95cfd55262b70b29feec5864e19c054ff99129280e46462177918111"
          "42820341263c5315",
     .order = "8cb91e82a3386d280f5d6f7e50e641df152f7109ed5456b31f166e6cac0425a7cf3ab6af6b7fc310"
              "3b883202e9046565",
     .cofactor = "1"},
    {.name = "brainpoolP512r1",
     .form = CurveForm::weierstrass,
     .a = "7830a3318b603b89e2327145ac234cc594cbdd8d3df91610a83441caea9863bc2ded5d5aa8253aa1"
          "0a2ef1c98b9ac8b57f1117a72bf2c7b9e7c1ac4d77fc94ca",
     .b_or_d = "3df91610a83441caea9863bc2ded5d5aa8253aa10a2ef1c98b9ac8b57f1117a72bf2c7b9e7c1ac4d"
               "77fc94cadc083e67984050b75ebae5dd2809bd638016f723",
     .x = "81aee4bdd82ed9645a21322e9c4c6a9385ed9f70b5d916c1b43b62eef4d0098eff3b1f78e2d0d48d"
          "50d1687b93b97d5f7c6d5047406a5e688b352209bcb9f822",
     .y = "7dde385d566332ecc0eabfa9cf7822fdf209f70024a57b1aa000c55b881f8111b2dcde494a5f485e"
          "5bca4bd88a2763aed1ca2b2fa8f0540678cd1e0f3ad80892",
     .order = "aadd9db8dbe9c48b3fd4e6ae33c9fc07cb308db3b3c9d20ed6639cca70330870553e5c414ca92619"
              "418661197fac10471db1d381085ddaddb58796829ca90069",
     .cofactor = "1"},
    {.name = "p256",
     .form = CurveForm::weierstrass,
     .a = "-3",
     .b_or_d = "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
     .x = "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
     .y = "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
     .order = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
     .cofactor = "1"},
    {.name = "p384",
     .form = CurveForm::weierstrass,
     .a = "-3",
     .b_or_d = "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d"
               "2a85c8edd3ec2aef",
     .x = "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c"
          "3a545e3872760ab7",
     .y = "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d"
          "7a431d7c90ea0e5f",
     .order = "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77a"
              "ecec196accc52973",
     .cofactor = "1"},
    {.name = "p521",
     .form = CurveForm::weierstrass,
     .a = "-3",
     .b_or_d = "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e156193951ec7e93"
               "7b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
     .x = "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dbaa14b5e77efe759"
          "28fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
     .y = "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c97ee72995ef42"
          "640c550b9013fad0761353c7086a272c24088be94769fd16650",
     .order = "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa51868783bf2f9"
              "66b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409",
     .cofactor = "1"},
    {.name = "secp256k1",
     .form = CurveForm::weierstrass,
     .a = "0",
     .b_or_d = "7",
     .x = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
     .y = "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
     .order = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
     .cofactor = "1"},
    {.name = "bls12-377",
     .form = CurveForm::weierstrass,
     .a = "0",
     .b_or_d = "1",
     .x = "8848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eea"
          "b9b16eb21be9ef",
     .y = "1914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591af"
          "d82de55559c8ea6",
     .order = "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
     .cofactor = "170b5d44300000000000000000000000"},
    {.name = "ed25519",
     .prime = "curve25519",
     .form = CurveForm::edwards,
     .a = "-1",
     .b_or_d = "52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3",
     .x = "216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a",
     .y = "6666666666666666666666666666666666666666666666666666666666666658",
     .order = "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
     .cofactor = "8"},
};

/// Other names, in lower case and with no '-', '_' or space.
inline constexpr std::pair<std::string_view, std::string_view> kCurveAliases[] = {
    {"secp256r1", "p256"}, {"prime256v1", "p256"},     {"nistp256", "p256"},
    {"secp384r1", "p384"}, {"nistp384", "p384"},       {"secp521r1", "p521"},
    {"nistp521", "p521"},  {"edwards25519", "ed25519"}};

}  // namespace pmns::detail::curves
