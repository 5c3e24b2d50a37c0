#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/objects.h>

#include <pmns/curves.hpp>

#include "bench/contestants/openssl.hpp"
#include "bench/curves/races.hpp"
#include "support/integers.hpp"

namespace pmns::bench {
namespace {

using Bytes = std::vector<std::uint8_t>;
using detail::modulo;

const std::map<std::string, const char*> kOpenSslNames = {{"brainpoolP256r1", "brainpoolP256r1"},
                                                          {"brainpoolP384r1", "brainpoolP384r1"},
                                                          {"brainpoolP512r1", "brainpoolP512r1"},
                                                          {"p256", "prime256v1"},
                                                          {"p384", "secp384r1"},
                                                          {"p521", "secp521r1"},
                                                          {"secp256k1", "secp256k1"}};

template <class T>
std::shared_ptr<T> owned(T* pointer, void (*release)(T*)) {
  if (pointer == nullptr) throw Error("OpenSSL cannot set up a contestant");
  return {pointer, release};
}

// The check gets the last result.
template <class Step, class Check>
Runner runner_of(const std::string& name, const std::string& field, const Step& step,
                 const Check& check) {
  const auto result = std::make_shared<std::optional<decltype(step())>>();
  return {.name = name,
          .run =
              [=](long steps) {
                for (long i = 0; i < steps; ++i) *result = step();
              },
          .is_right = [=] { return *result && check(**result); },
          .field = field};
}

// The affine formulas on GMP's integers, for points that are not opposite.
Point plain_add(const CurveSpec& c, const Point& u, const Point& v) {
  const auto over = [&](const mpz_class& top, const mpz_class& bottom) {
    return modulo(top * detail::inverse_modulo(bottom, c.p), c.p);
  };
  if (u.infinity) return v;
  if (c.form == CurveForm::edwards) {
    const mpz_class t = c.d * u.x * v.x * u.y * v.y % c.p;
    return {over(u.x * v.y + u.y * v.x, 1 + t), over(u.y * v.y - c.a * u.x * v.x, 1 - t)};
  }
  if (c.form == CurveForm::jacobi_quartic) {
    const mpz_class xx = u.x * v.x, t = c.d * xx * xx % c.p;
    return {over(u.x * v.y + u.y * v.x, 1 - t),
            over((u.y * v.y + 2 * c.a * xx) * (1 + t) + 2 * c.d * xx * (u.x * u.x + v.x * v.x),
                 (1 - t) * (1 - t))};
  }
  const mpz_class slope = u == v ? over(3 * u.x * u.x + c.a, 2 * u.y) : over(v.y - u.y, v.x - u.x);
  const mpz_class x = modulo(slope * slope - u.x - v.x, c.p);
  return {x, modulo(slope * (u.x - x) - u.y, c.p)};
}

Point plain_multiple(const CurveSpec& c, const mpz_class& scalar) {
  const mpz_class k = modulo(scalar, c.order);
  Point sum{.infinity = true};
  for (int bit = detail::bit_length(k); bit-- > 0;) {
    sum = plain_add(c, sum, sum);
    if (mpz_tstbit(k.get_mpz_t(), detail::index(bit)) != 0) sum = plain_add(c, sum, c.generator);
  }
  return sum;
}

auto openssl_multiplier(const char* name, const Point& point, const mpz_class& scalar) {
  const auto group = owned(EC_GROUP_new_by_curve_name(OBJ_sn2nid(name)), EC_GROUP_free);
  const auto from = owned(EC_POINT_new(group.get()), EC_POINT_free);
  const auto to = owned(EC_POINT_new(group.get()), EC_POINT_free);
  const std::shared_ptr x = Bignums::from_integer(point.x), y = Bignums::from_integer(point.y);
  EC_POINT_set_affine_coordinates(group.get(), from.get(), x.get(), y.get(), scratch());
  return [=, k = std::shared_ptr(Bignums::from_integer(scalar))] {
    EC_POINT_mul(group.get(), to.get(), nullptr, from.get(), k.get(), scratch());
    EC_POINT_get_affine_coordinates(group.get(), to.get(), x.get(), y.get(), scratch());
    return std::pair(x, y);
  };
}

// A new key, through the calls that `openssl speed` times. Its signatures are in DER.
class OpenSslKey {
 public:
  explicit OpenSslKey(const char* curve)
      : key_(owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", curve), EVP_PKEY_free)),
        signer_(owned(EVP_PKEY_CTX_new(key_.get(), nullptr), EVP_PKEY_CTX_free)),
        verifier_(owned(EVP_PKEY_CTX_new(key_.get(), nullptr), EVP_PKEY_CTX_free)) {
    EVP_PKEY_sign_init(signer_.get());
    EVP_PKEY_verify_init(verifier_.get());
  }

  [[nodiscard]] mpz_class value(const char* name) const {
    BIGNUM* number = nullptr;
    EVP_PKEY_get_bn_param(key_.get(), name, &number);
    return Bignums::to_integer(owned(number, BN_free).get());
  }

  [[nodiscard]] Bytes sign(const Bytes& digest) const {
    Bytes der(256);
    std::size_t length = der.size();
    EVP_PKEY_sign(signer_.get(), der.data(), &length, digest.data(), digest.size());
    der.resize(length);
    return der;
  }

  [[nodiscard]] bool verify(const Bytes& digest, const Bytes& der) const {
    return EVP_PKEY_verify(verifier_.get(), der.data(), der.size(), digest.data(), digest.size()) ==
           1;
  }

 private:
  std::shared_ptr<EVP_PKEY> key_;
  std::shared_ptr<EVP_PKEY_CTX> signer_, verifier_;
};

const auto kAccepted = [](bool valid) { return valid; };

// Ours on a PMNS and in Montgomery's form, each of which checks the other's signatures.
template <class Sign, class Verify>
void add_both_fields(Race& signing, Race& verifying, const Curve& curve, const Sign& sign,
                     const Verify& verify) {
  const Curve fields[] = {curve, Curve(curve.spec(), std::nullopt)};
  for (const int i : {0, 1}) {
    const Curve &own = fields[i], &other = fields[1 - i];
    const std::string name = i == 0 ? "pmns" : "montgomery";
    signing.runners.push_back(runner_of(
        name, own.field(), [=] { return sign(own); },
        [=](const auto& signature) { return verify(other, signature); }));
    verifying.runners.push_back(runner_of(
        name, own.field(), [=, signature = sign(other)] { return verify(own, signature); },
        kAccepted));
  }
}

// OpenSSL has no quartic, so there it runs its general code on another curve of that size.
Races ecdsa_on(const Curve& curve, const std::string& subject) {
  const OpenSslKey key("brainpoolP256r1");
  const Bytes digest(32, 0x5a);
  const auto they_verify = [=](const Bytes& der) { return key.verify(digest, der); };
  const std::string name = "openssl on brainpoolP256r1";
  Races races = {
      {"forms",
       subject + ", sign",
       {runner_of(
           name, "", [=] { return key.sign(digest); }, they_verify)}},
      {"forms",
       subject + ", verify",
       {runner_of(
           name, "", [=, der = key.sign(digest)] { return they_verify(der); }, kAccepted)}}};
  const mpz_class secret = curve.order() / 3;
  add_both_fields(
      races[0], races[1], curve, [=](const Curve& c) { return c.ecdsa_sign(secret, digest); },
      [=, point = plain_multiple(curve.spec(), secret)](const Curve& c, const Signature& pair) {
        return c.ecdsa_verify(point, digest, pair);
      });
  return races;
}

// OpenSSL's key keeps its public half, and its contexts are set up once, as `openssl speed` has
// them.
Races eddsa_races() {
  const Curve curve("ed25519");
  const Bytes seed(32, 0x3c), message(32, 0x5a);
  const auto key =
      owned(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, seed.data(), seed.size()),
            EVP_PKEY_free);
  const auto signer = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free),
             verifier = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestSignInit(signer.get(), nullptr, nullptr, nullptr, key.get());
  EVP_DigestVerifyInit(verifier.get(), nullptr, nullptr, nullptr, key.get());
  const auto they_sign = [=] {
    EddsaSignature signature{};
    std::size_t length = signature.size();
    EVP_DigestSign(signer.get(), signature.data(), &length, message.data(), message.size());
    return signature;
  };
  const auto they_verify = [=, signature = curve.eddsa_sign(seed, message)] {
    return EVP_DigestVerify(verifier.get(), signature.data(), signature.size(), message.data(),
                            message.size()) == 1;
  };
  const auto we_verify = [=, point = curve.eddsa_public(seed)](const Curve& c,
                                                               const EddsaSignature& signature) {
    return c.eddsa_verify(point, message, signature);
  };
  Races races = {{"forms",
                  "edwards, sign",
                  {runner_of("openssl", "", they_sign, std::bind_front(we_verify, curve))}},
                 {"forms", "edwards, verify", {runner_of("openssl", "", they_verify, kAccepted)}}};
  add_both_fields(
      races[0], races[1], curve, [=](const Curve& c) { return c.eddsa_sign(seed, message); },
      we_verify);
  return races;
}

}  // namespace

Races scalar_races() {
  gmp_randclass random(gmp_randinit_default);
  Races races;
  for (const std::string& name : curve_names()) {
    const Curve curve(name);
    const mpz_class j = random.get_z_range(curve.order()), k = random.get_z_range(curve.order());
    const Point point = plain_multiple(curve.spec(), j);
    const auto check = [expected = plain_multiple(curve.spec(), j * k)](const Point& found) {
      return found == expected;
    };
    Race race{.op = "mul", .subject = name, .has_reference = kOpenSslNames.contains(name)};
    if (race.has_reference) {
      race.runners.push_back(runner_of(
          "openssl", "", openssl_multiplier(kOpenSslNames.at(name), point, k), [=](const auto& xy) {
            return check(
                {Bignums::to_integer(xy.first.get()), Bignums::to_integer(xy.second.get())});
          }));
    }
    race.runners.push_back(runner_of(
        "mul", curve.field(), [=] { return curve.mul(point, k); }, check));
    for (const Multiplier by : {Multiplier::windows, Multiplier::ladder}) {
      if (curve.spec().form != CurveForm::weierstrass) break;
      race.runners.push_back(runner_of(
          by == Multiplier::ladder ? "by ladder" : "by windows", curve.field(),
          [=] { return curve.mul_by(by, point, k); }, check));
    }
    race.runners.push_back(runner_of(
        "mul_vartime", curve.field(), [=] { return curve.mul_vartime(point, k); }, check));
    races.push_back(race);
  }
  return races;
}

// Each side's signatures are checked by the other.
Races ecdsa_races() {
  Races races;
  for (const auto& names : kOpenSslNames) {
    const Curve curve(names.first);
    const OpenSslKey key(names.second);
    const mpz_class secret = key.value(OSSL_PKEY_PARAM_PRIV_KEY);
    const Point point{key.value(OSSL_PKEY_PARAM_EC_PUB_X), key.value(OSSL_PKEY_PARAM_EC_PUB_Y)};
    const Bytes digest(32, 0x5a);
    const auto they_sign = [=] { return key.sign(digest); };
    const auto we_sign = [=] { return curve.ecdsa_sign(secret, digest); };
    const auto they_verify = [=](const Bytes& der) { return key.verify(digest, der); };
    const auto we_verify = [=](const Signature& pair) {
      return curve.ecdsa_verify(point, digest, pair);
    };
    races.push_back(
        {"sign",
         names.first,
         {runner_of("openssl", "", they_sign,
                    [=](const Bytes& der) { return we_verify(signature_from_der(der)); }),
          runner_of("pmns", curve.field(), we_sign,
                    [=](const Signature& pair) { return they_verify(to_der(pair)); })}});
    races.push_back(
        {"verify",
         names.first,
         {runner_of(
              "openssl", "", [=, der = to_der(we_sign())] { return they_verify(der); }, kAccepted),
          runner_of(
              "pmns", curve.field(),
              [=, pair = signature_from_der(they_sign())] { return we_verify(pair); },
              kAccepted)}});
  }
  return races;
}

Races form_races() {
  Races races = ecdsa_on(Curve("brainpoolP256r1"), "weierstrass");
  for (const Races& more :
       {ecdsa_on(CurveMap(Curve("ed25519"), CurveForm::jacobi_quartic).target(), "jacobi_quartic"),
        eddsa_races()}) {
    races.insert(races.end(), more.begin(), more.end());
  }
  return races;
}

// The points are multiples of one step, so a single plain product checks the sum.
Races msm_races(int count, const std::vector<int>& threads) {
  gmp_randclass random(gmp_randinit_default);
  Races races;
  for (const char* name : {"bls12-377", "jubjub", "secp256k1"}) {
    const Curve curve(name);
    const mpz_class stride = random.get_z_range(curve.order());
    const auto points =
        std::make_shared<std::vector<Point>>(1, plain_multiple(curve.spec(), stride));
    const auto scalars = std::make_shared<std::vector<mpz_class>>();
    mpz_class total;
    for (int i = 1; i <= count; ++i) {
      if (i > 1) points->push_back(plain_add(curve.spec(), points->back(), points->front()));
      total += scalars->emplace_back(random.get_z_range(curve.order())) * i;
    }
    const auto check = [expected = plain_multiple(curve.spec(), total * stride)](const Point& sum) {
      return sum == expected;
    };
    const PreparedBases bases = curve.prepare(*points, threads.back());
    const std::string subject = fmt::format("{} x {}", name, count);
    races.push_back({.op = "prepare",
                     .subject = subject,
                     .runners = {runner_of(
                         "1 thread", curve.msm_field(), [=] { return curve.prepare(*points); },
                         [=](const PreparedBases& made) { return check(made.msm(*scalars)); })},
                     .has_reference = false});
    Race race{.op = "msm", .subject = subject};
    for (const int team : threads) {
      race.runners.push_back(runner_of(
          fmt::format("{} thread{}", team, team == 1 ? "" : "s"), curve.msm_field(),
          [=] { return bases.msm(*scalars, team); }, check));
    }
    races.push_back(race);
  }
  return races;
}

}  // namespace pmns::bench
