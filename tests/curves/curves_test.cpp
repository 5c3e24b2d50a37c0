#include <pmns/curves.h>

#include <pmns/generate.hpp>

#include "oracle.hpp"

namespace pmns::test {
namespace {

void check_products(const Curve& curve, const Point& point, const std::vector<mpz_class>& scalars) {
  for (const mpz_class& k : scalars) {
    const Point expected = plain_mul(curve.spec(), point, k);
    EXPECT_EQ(curve.mul(point, k), expected) << k;
    EXPECT_EQ(curve.mul_vartime(point, k), expected) << k;
    if (curve.spec().form != CurveForm::weierstrass) continue;
    EXPECT_EQ(
        curve.mul_by(curve.spec().a == 0 ? Multiplier::ladder : Multiplier::windows, point, k),
        expected)
        << k;
  }
}

class EachCurve : public testing::TestWithParam<std::string> {};

// A named curve passes here through the checks that its own constructor skips.
TEST_P(EachCurve, MultipliesAndAddsAsTheTextbookDoes) {
  const Curve curve(spec_of(GetParam()));
  const mpz_class& n = curve.order();
  const Point& g = curve.generator();
  const Point q = plain_mul(curve.spec(), g, seeded_below(n));
  for (const Point& point : {g, q}) {
    check_products(curve, point,
                   {0, 1, 2, 31, 32, 33, n - 2, n - 1, n, n + 1, -1, -n, seeded_below(n),
                    -seeded_below(n), seeded_below(n << 700)});
  }
  check_products(curve, kInfinity, {0, 5});
  for (const Point& a : {g, q, curve.neg(q), kInfinity}) {
    for (const Point& b : {q, kInfinity}) EXPECT_EQ(curve.add(a, b), plain_add(curve.spec(), a, b));
  }
  EXPECT_EQ(curve.neg(q), plain_mul(curve.spec(), q, -1));
}

TEST_P(EachCurve, RefusesBadPoints) {
  const Curve curve(spec_of(GetParam()));
  const Point& g = curve.generator();
  const mpz_class& p = curve.spec().p;
  const std::vector<std::pair<Point, std::string>> cases = {{{g.x, g.y - 1}, "not on the curve"},
                                                            {{g.x + p, g.y}, "out of range"},
                                                            {{g.x, g.y - p}, "out of range"}};
  for (const auto& each : cases) {
    const Point& bad = each.first;
    EXPECT_FALSE(curve.contains(bad));
    EXPECT_THAT(refusal([&] { (void)curve.mul(bad, 1); }), HasSubstr(each.second));
    EXPECT_THAT(refusal([&] { (void)curve.mul_vartime(bad, 0); }), HasSubstr(each.second));
    EXPECT_THAT(refusal([&] { (void)curve.add(g, bad); }), HasSubstr("the second point"));
    EXPECT_THAT(refusal([&] { (void)curve.neg(bad); }), HasSubstr(each.second));
  }
}

INSTANTIATE_TEST_SUITE_P(Curves, EachCurve, testing::ValuesIn(test_curves()), kCurveName);

TEST(Curves, SayWhichFieldWorks) {
  for (const std::string& name : curve_names()) EXPECT_THAT(Curve(name).field(), HasSubstr("PMNS"));
  EXPECT_EQ(Curve(ed25519(), std::nullopt).field(), "Montgomery, 4 limbs");
  EXPECT_EQ(Curve(ed448()).field(), "Montgomery, 7 limbs");
  EXPECT_EQ(Curve("Edwards25519").spec(), Curve(ed25519()).spec());
  for (const char* name : {"P-256", "secp256r1", "prime256v1", "NIST P-256"})
    EXPECT_EQ(Curve(name).spec(), Curve("p256").spec());
  EXPECT_EQ(Curve("secp521r1").spec(), Curve("P-521").spec());
  EXPECT_EQ(Curve("BrainpoolP256R1").order(), Curve("brainpoolP256r1").order());
  EXPECT_THAT(refusal([] { Curve("p255"); }), HasSubstr("secp256k1"));
}

TEST(Curves, GiveBytes) {
  const Curve curve("p521");
  std::vector<std::uint8_t> result(2 * curve.byte_length());
  const std::vector<std::uint8_t> scalar(70, 0xff);
  curve.mul_bytes(result, curve.generator(), scalar);
  Point found;
  mpz_import(found.x.get_mpz_t(), 66, 1, 1, 0, 0, result.data());
  mpz_import(found.y.get_mpz_t(), 66, 1, 1, 0, 0, result.data() + 66);
  EXPECT_EQ(found, plain_mul(curve.spec(), curve.generator(), (mpz_class(1) << 560) - 1));
  curve.mul_bytes(result, found, {});
  EXPECT_THAT(result, testing::Each(0));
  result.pop_back();
  EXPECT_THAT(refusal([&] { curve.mul_bytes(result, found, scalar); }), HasSubstr("132 bytes"));
}

TEST(Curves, TakeAUsersSystem) {
  const CurveSpec spec = secp128r2();
  for (int n = 3; n <= 12; ++n) {
    const Method method = n % 2 == 0 ? Method::toeplitz : Method::red64;
    const Curve curve(spec, generate(spec.p, {.method = method, .n = n, .delta = kCurveDelta}));
    EXPECT_EQ(curve.field(), "PMNS, n = " + std::to_string(n));
    check_products(curve, curve.mul(curve.generator(), 7), {seeded_below(spec.order)});
  }
  const Curve bls("bls12-377");
  const Curve folded(bls.spec(), generate(bls.spec().p, {.method = Method::red64,
                                                         .external = "X^8 - X - 1",
                                                         .delta = kCurveDelta}));
  check_products(folded, bls.mul(bls.generator(), 7), {seeded_below(bls.order())});
  const auto with = [&](const mpz_class& p, const GenerateOptions& options) {
    return refusal([&] { Curve(spec, generate(p, options)); });
  };
  EXPECT_THAT(with(ed25519().p, {.method = Method::red64}), HasSubstr("not the curve's p"));
  EXPECT_THAT(with(spec.p, {.method = Method::red128}), HasSubstr("red64 or toeplitz"));
  EXPECT_THAT(with(spec.p, {.method = Method::red64, .n = 13}), HasSubstr("not 13"));
  EXPECT_THAT(with(spec.p, {.method = Method::red64, .n = 3, .delta = 4}), HasSubstr("delta"));
}

TEST(Curves, RefuseBadDefinitions) {
  const auto changed = [](CurveSpec spec, const std::function<void(CurveSpec&)>& change) {
    change(spec);
    return refusal([&] { Curve{spec}; });
  };
  const CurveSpec w = Curve("p256").spec();
  const auto next_order = [](CurveSpec& c) {
    mpz_nextprime(c.order.get_mpz_t(), c.order.get_mpz_t());
  };
  EXPECT_THAT(changed(w, [](auto& c) { c.p += 2; }), HasSubstr("prime"));
  EXPECT_THAT(changed(w, [](auto& c) { c.p = -c.p; }), HasSubstr("prime"));
  EXPECT_THAT(changed(w, [](auto& c) { c.p <<= 512; }), HasSubstr("768 bits"));
  EXPECT_THAT(changed(w, [](auto& c) { c.b = 2; }), HasSubstr("singular"));
  EXPECT_THAT(changed(w, [](auto& c) { c.d = 2; }), HasSubstr("no d"));
  EXPECT_THAT(changed(w, [](auto& c) { c.b += 1; }), HasSubstr("generator is not on the curve"));
  EXPECT_THAT(changed(w, [](auto& c) { c.generator = kInfinity; }), HasSubstr("neutral"));
  EXPECT_THAT(changed(w, [](auto& c) { c.order += 1; }), HasSubstr("odd prime"));
  EXPECT_THAT(changed(w, [](auto& c) { c.order = 0; }), HasSubstr("odd prime"));
  EXPECT_THAT(changed(w, [](auto& c) { c.cofactor = 2; }), HasSubstr("Hasse"));
  EXPECT_THAT(changed(w, next_order), HasSubstr("order is wrong"));
  EXPECT_THAT(changed(ed25519(), next_order), HasSubstr("order is wrong"));
  EXPECT_THAT(changed(ed25519(), [](auto& c) { c.d = c.a; }), HasSubstr("singular"));
  EXPECT_THAT(changed(largest_curve(), [](auto& c) { c.cofactor += 4; }),
              HasSubstr("cofactor is wrong"));
}

TEST(Curves, NeedTheSubgroupOnlyWhereTheFormulasDo) {
  const Curve bls("bls12-377");
  const Point two{bls.spec().p - 1, 0};
  for (const Point& small : {two, Point{0, 1}, Point{2, 3}}) {
    for (const Point& bad : {small, plain_add(bls.spec(), small, bls.generator())}) {
      EXPECT_THAT(refusal([&] { (void)bls.mul(bad, 3); }), HasSubstr("subgroup"));
    }
  }
  const Curve jubjub("jubjub");
  const Point outside = plain_add(jubjub.spec(), jubjub.generator(), {0, jubjub.spec().p - 1});
  check_products(jubjub, outside, {jubjub.order(), jubjub.order() + 2, -3, 8 * jubjub.order() - 1});
  EXPECT_EQ(jubjub.add({0, 1}, {0, 1}), kInfinity);
}

// A quartic exists just if the count of points is even, and an Edwards form needs a multiple of 4.
void check_maps(const Curve& curve, const std::vector<Point>& points) {
  for (const CurveForm form :
       {CurveForm::weierstrass, CurveForm::edwards, CurveForm::jacobi_quartic}) {
    std::optional<CurveMap> map;
    const std::string error = refusal([&] { map.emplace(curve, form); });
    if (!map) {
      ASSERT_THAT(error, HasSubstr("no point of order 2"));
      ASSERT_NE(form, curve.spec().form);
      ASSERT_TRUE(form == CurveForm::edwards || curve.spec().cofactor % 2 != 0);
      continue;
    }
    const Curve& target = map->target();
    ASSERT_EQ(target.spec().form, form);
    ASSERT_EQ(map->forward(curve.generator()), target.generator());
    ASSERT_EQ(map->backward(kInfinity), kInfinity);
    for (const Point& point : points) {
      Point image;
      if (refusal([&] { image = map->forward(point); }) != "no error") {
        ASSERT_NE(plain_mul(curve.spec(), point, curve.order()), kInfinity);
        continue;
      }
      ASSERT_EQ(map->backward(image), point);
      ASSERT_EQ(map->forward(curve.add(point, curve.generator())),
                target.add(image, target.generator()));
    }
  }
}

TEST_P(EachCurve, MapsToTheOtherForms) {
  const Curve curve(spec_of(GetParam()));
  check_maps(curve, {curve.mul(curve.generator(), seeded_below(curve.order()))});
}

// Among so few points, every exception of every formula comes up.
void check_toy(CurveSpec spec, int& checked) {
  const std::vector<Point> points = all_points(spec);
  long count = std::ssize(points) + 1;
  if (spec.form != CurveForm::weierstrass) {
    // The points at infinity.
    const auto is_square = [&](const mpz_class& x) {
      return mpz_legendre(x.get_mpz_t(), spec.p.get_mpz_t()) == 1;
    };
    count += (is_square(spec.d) ? 2 : 0) +
             (spec.form == CurveForm::edwards && is_square(spec.a * spec.d) ? 2 : 0);
  }
  long order = count;
  while (order > 1 && (count % order != 0 || !detail::is_prime(order))) --order;
  if (order < 3) return;
  spec.order = order;
  spec.cofactor = count / order;
  std::optional<Curve> curve;
  for (std::size_t i = 0; i < points.size() && !curve; ++i) {
    spec.generator = points[i];
    refusal([&] { curve.emplace(spec); });
  }
  ASSERT_TRUE(curve) << spec.a << " " << spec.b << " " << spec.d;
  ++checked;
  std::vector<Point> taken;
  std::ranges::copy_if(points, std::back_inserter(taken),
                       [&](const Point& point) { return curve->contains(point); });
  ASSERT_GE(std::ssize(taken) + 1, order);
  Point multiple = kInfinity;
  std::vector<mpz_class> scalars;
  for (long k = 0; k <= count; ++k, multiple = plain_add(spec, multiple, taken.back())) {
    ASSERT_EQ(curve->mul(taken.back(), k), multiple);
    ASSERT_EQ(curve->mul_vartime(taken.back(), k), multiple);
    if (spec.form != CurveForm::weierstrass) continue;
    ASSERT_EQ(curve->mul_by(Multiplier::ladder, taken.back(), k), multiple);
  }
  Point sum = kInfinity;
  for (const Point& point : taken) {
    ASSERT_EQ(curve->add(point, taken.back()), plain_add(spec, point, taken.back()));
    scalars.push_back(seeded_below(count));
    const Point product = plain_mul(spec, point, scalars.back());
    ASSERT_EQ(curve->mul(point, scalars.back()), product);
    sum = plain_add(spec, sum, product);
  }
  ASSERT_EQ(curve->msm(taken, scalars), sum);
  check_maps(*curve, taken);
  for (const Point& point : taken) ASSERT_EQ(curve->decode(curve->encode(point)), point);
}

TEST(Curves, AreRightOnToys) {
  int checked = 0;
  for (const int p : {5, 17, 43, 271}) {
    for (const int a : {0, 1, 2, p - 3, p - 1}) {
      for (int b = 1; b < 5; ++b) {
        if ((4 * a * a * a + 27 * b * b) % p != 0) check_toy({.p = p, .a = a, .b = b}, checked);
        if (a != 0 && a != b)
          check_toy({.form = CurveForm::edwards, .p = p, .a = a, .d = b}, checked);
        if ((a * a - b) % p != 0)
          check_toy({.form = CurveForm::jacobi_quartic, .p = p, .a = a, .d = b}, checked);
      }
    }
  }
  EXPECT_GT(checked, 80);
}

TEST(Curves, TakeAPointWhoseXIsZero) {
  const Curve curve("p256");
  std::vector<std::uint8_t> bytes(33);
  bytes[0] = 2;
  check_products(curve, curve.decode(bytes), {1, 5, seeded_below(curve.order())});
}

TEST(Curves, WorkFromC) {
  pmns_curve* curve = nullptr;
  EXPECT_EQ(pmns_curve_named(&curve, "none"), PMNS_ERROR_INPUT);
  EXPECT_EQ(pmns_curve_named(&curve, nullptr), PMNS_ERROR_NULL);
  const CurveSpec spec = secp128r2();
  pmns_point points[2];
  for (pmns_point& point : points) pmns_point_init(&point);
  pmns_point& g = points[0];
  pmns_point& r = points[1];
  mpz_set(g.x, spec.generator.x.get_mpz_t());
  mpz_set(g.y, spec.generator.y.get_mpz_t());
  g.infinity = 0;
  const pmns_curve_spec given = {
      nullptr, spec.p.get_mpz_t(),     spec.a.get_mpz_t(),       spec.b.get_mpz_t(), nullptr,
      &g,      spec.order.get_mpz_t(), spec.cofactor.get_mpz_t()};
  ASSERT_EQ(pmns_curve_new(&curve, &given, nullptr), PMNS_OK);
  EXPECT_STREQ(pmns_curve_field(curve), "Montgomery, 2 limbs");
  const auto is = [&](pmns_status status, int k) {
    const Point found{mpz_class(r.x), mpz_class(r.y), r.infinity != 0};
    return status == PMNS_OK && found == plain_mul(spec, spec.generator, k);
  };
  const mpz_class five = 5;
  const mpz_srcptr scalars[] = {five.get_mpz_t(), five.get_mpz_t()};
  EXPECT_TRUE(is(pmns_curve_add(curve, &r, &r, &r), 0));
  EXPECT_TRUE(is(pmns_curve_generator(curve, &r), 1));
  EXPECT_TRUE(is(pmns_curve_mul(curve, &r, &r, scalars[0]), 5));
  EXPECT_TRUE(is(pmns_curve_mul_vartime(curve, &r, &r, scalars[0]), 25));
  EXPECT_TRUE(is(pmns_curve_neg(curve, &r, &r), -25));
  EXPECT_TRUE(is(pmns_curve_msm(curve, &r, points, scalars, 2, 1), -120));
  pmns_bases* bases = nullptr;
  ASSERT_EQ(pmns_curve_prepare(&bases, curve, points, 2, 1), PMNS_OK);
  EXPECT_EQ(pmns_bases_msm(bases, &r, scalars, 1, 1), PMNS_ERROR_INPUT);
  EXPECT_TRUE(is(pmns_bases_msm(bases, &r, scalars, 2, 2), -595));

  const std::uint8_t digest[] = {1, 2, 3};
  mpz_class sr;
  mpz_class ss;
  int valid = 0;
  EXPECT_EQ(pmns_ecdsa_sign(curve, sr.get_mpz_t(), ss.get_mpz_t(), scalars[0], digest, 3, nullptr),
            PMNS_OK);
  EXPECT_TRUE(is(pmns_curve_mul(curve, &r, &g, scalars[0]), 5));
  for (const std::size_t length : {2U, 3U}) {
    EXPECT_EQ(pmns_ecdsa_verify(curve, &valid, &r, digest, length, sr.get_mpz_t(), ss.get_mpz_t()),
              PMNS_OK);
    EXPECT_EQ(valid, length == 3 ? 1 : 0);
  }
  pmns_curve_free(curve);
  pmns_bases_free(bases);
  for (pmns_point& point : points) pmns_point_clear(&point);
}

}  // namespace
}  // namespace pmns::test
