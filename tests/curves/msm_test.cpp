#include "curves/bases.hpp"
#include "oracle.hpp"
#include "tests/simd/unmasked.hpp"

namespace pmns::test {
namespace {

namespace curves = detail::curves;

// Points whose logarithms are known, so that one plain product checks a whole sum.
struct Terms {
  Terms(CurveSpec curve, std::size_t count) : spec(std::move(curve)) {
    const mpz_class stride = seeded_below(spec.order);
    const Point step = plain_mul(spec, spec.generator, stride);
    Point point = kInfinity;
    for (std::size_t i = 0; i < count; ++i) {
      point = plain_add(spec, point, step);
      push(point, stride * (i + 1), seeded_below(spec.order));
    }
  }

  void push(const Point& point, const mpz_class& logarithm, const mpz_class& scalar) {
    points.push_back(point);
    logarithms.push_back(logarithm);
    scalars.push_back(scalar);
  }

  // Repeated, opposite and neutral points, and scalars at and past the ends of their range.
  void push_awkward() {
    const Point g = spec.generator;
    const Point minus = plain_mul(spec, g, -1);
    const mpz_class k = seeded_below(spec.order);
    for (const int sign : {1, -1, 1, 1}) push(sign > 0 ? g : minus, sign, k);
    push(kInfinity, 0, k);
    for (const mpz_class& edge :
         std::vector<mpz_class>{0, 1, -1, -k, spec.order, spec.order - 1, k << 900}) {
      push(g, 1, edge);
    }
  }

  [[nodiscard]] Point sum() const {
    mpz_class total;
    for (std::size_t i = 0; i < points.size(); ++i) total += logarithms[i] * scalars[i];
    return plain_mul(spec, spec.generator, total);
  }

  CurveSpec spec;
  std::vector<Point> points;
  std::vector<mpz_class> logarithms;
  std::vector<mpz_class> scalars;
};

// Each field for the buckets that this CPU can run, with IFMA emulated too.
std::vector<std::shared_ptr<const curves::Group>> groups_of(const CurveSpec& spec) {
  const auto system = curves::built_in_system(spec.p);
  const auto arithmetic = system ? curves::pmns_arithmetic(*system, detail::usable_features())
                                 : curves::limbs_arithmetic(spec.p, {});
  std::vector<std::shared_ptr<const curves::Group>> groups;
  const auto push = [&](Isa cap, curves::LaneKind kind) {
    groups.push_back(std::make_shared<curves::Group>(curves::checked_spec(spec), arithmetic,
                                                     detail::usable_features(cap), kind));
  };
  push(Isa::portable, curves::LaneKind::none);
  push(Isa::portable, curves::LaneKind::ifma);
  if (detail::usable_features().ifma) push(Isa::avx512, curves::LaneKind::ifma);
  for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) {
    if (detail::usable_isa(isa) == isa) push(isa, curves::LaneKind::doubles);
  }
  return groups;
}

class EachMsm : public testing::TestWithParam<std::string> {};

TEST_P(EachMsm, IsRightOnEveryField) {
  Terms terms(spec_of(GetParam()), 4);
  terms.push_awkward();
  const Point expected = terms.sum();
  for (const auto& group : groups_of(terms.spec)) {
    EXPECT_EQ(curves::Bases(group, terms.points, 1).sum(terms.scalars, 1), expected)
        << group->bucket_law().name();
  }
}

INSTANTIATE_TEST_SUITE_P(Curves, EachMsm, testing::ValuesIn(test_curves()), kCurveName);

// Digits at their extremes, for the largest prime that each size takes.
TEST(Msm, LanesMultiplyExtremeValues) {
  for (const int bits : {252, 255, 281, 304, 354, 377, 408, 425, 512, 546, 564, 576}) {
    mpz_class p = (mpz_class(1) << detail::index(bits)) - 1;
    while (!detail::is_prime(p)) p -= 2;
    for (const CurveForm form :
         {CurveForm::weierstrass, CurveForm::edwards, CurveForm::jacobi_quartic}) {
      const auto features = detail::usable_features();
      for (const auto kind : {curves::LaneKind::ifma, curves::LaneKind::doubles}) {
        const auto arithmetic = curves::lane_arithmetic(p, form, features, kind);
        if (!arithmetic) continue;
        const curves::Model model{form, p, p - 2, p - 5};
        const curves::Law lanes(model, *arithmetic);
        const curves::Law single(model, curves::limbs_arithmetic(p, features));
        // The formulas are polynomials, so the two agree on any values.
        const auto run = [&](const curves::Law& law) {
          detail::Buffer base(law.base_words());
          detail::Buffer point(law.point_words());
          const Point start{p - 1, p - 2};
          law.load_bases(base.data(), {&start, 1});
          law.chain_start(point.data(), base.data());
          for (int i = 0; i < 10; ++i) {
            law.chain_twice(point.data(), 2);
            law.chain_add(point.data(), base.data());
            law.negate_base(base.data(), 0xff);
          }
          law.chain_end(point.data());
          for (int i = 0; i < 10; ++i) {
            law.add(point.data(), point.data());
            law.add_base(point.data(), base.data());
          }
          return law.decode_points(point.data()).back().x;
        };
        EXPECT_EQ(run(lanes), run(single)) << bits << " bits, " << arithmetic->name;
      }
    }
  }
}

TEST(Msm, IsRightForAnyCountAndThreads) {
  for (const char* name : {"bls12-377", "jubjub", "brainpoolP256r1"}) {
    const Curve curve(name);
    for (const std::size_t count : {0U, 1U, 2U, 3U, 4U, 9U, 300U}) {
      const Terms terms(curve.spec(), count);
      const Point expected = terms.sum();
      EXPECT_EQ(curve.msm(terms.points, terms.scalars, 2), expected) << name << " " << count;
      const PreparedBases bases = curve.prepare(terms.points);
      EXPECT_EQ(bases.size(), count);
      for (const int threads : {1, 5}) EXPECT_EQ(bases.msm(terms.scalars, threads), expected);
      EXPECT_EQ(bases.msm(std::vector<mpz_class>(count)), kInfinity);
    }
    const Point& g = curve.generator();
    for (const std::size_t pairs : {1U, 4U}) {
      std::vector<Point> points(pairs, g);
      points.resize(2 * pairs, curve.neg(g));
      EXPECT_EQ(curve.msm(points, std::vector<mpz_class>(2 * pairs, 77)), kInfinity);
    }
    EXPECT_EQ(curve.msm(std::vector{g, g}, std::vector<mpz_class>{5, 5}), curve.mul(g, 10));
  }
}

// A plan only changes the time. The wide windows are those of a million points.
TEST(Msm, IsRightForEveryWindow) {
  Terms terms(Curve("jubjub").spec(), 5);
  const auto group = groups_of(terms.spec).back();
  const curves::Law& lanes = group->bucket_law();
  detail::Buffer base(lanes.base_words());
  detail::Buffer records(curves::kMaxLanes * 2 * lanes.base_stride());
  curves::Scalars scalars{.limbs = 1, .bits = 15};
  for (std::size_t i = 0; i < terms.points.size(); ++i) {
    scalars.all.push_back(0x7fffUL >> i << i);
    terms.scalars[i] = scalars.all.back();
    std::vector<detail::Word*> to(curves::kMaxLanes, records.data() + i * lanes.base_stride());
    lanes.load_bases(base.data(), {&terms.points[i], 1});
    lanes.scatter_base(to.data(), base.data());
  }
  for (const int bits : {1, 2, 5, 8, 15}) {
    const curves::BucketPlan plan{bits, 15 / (detail::index(bits) * lanes.lanes()) + 1,
                                  bits < 15 ? 7U : 1U};
    EXPECT_EQ(group->law().affine(
                  curves::sum_by_buckets(lanes, group->law(), records.data(), scalars, plan, 2)),
              terms.sum());
  }
  for (const int threads : {1, 2, 7, 256}) {
    const auto plan = curves::plan_buckets(lanes, 1 << 20, 255, threads);
    EXPECT_GE(plan.groups * lanes.lanes() * detail::index(plan.window_bits), 256U);
  }
}

// A curve takes only the fastest field of this CPU, and another CPU would take another.
TEST_F(Unmasked, MsmOnEveryField) {
  for (const char* name : {"bls12-377", "jubjub"}) {
    const Terms terms(Curve(name).spec(), 8);
    const Point expected = terms.sum();
    for (const auto& group : groups_of(terms.spec)) {
      EXPECT_EQ(curves::Bases(group, terms.points, 1).sum(terms.scalars, 1), expected)
          << name << ' ' << group->bucket_law().name();
    }
  }
}

TEST(Msm, NamesTheFirstBadPoint) {
  const Curve curve("bls12-377");
  Terms terms(curve.spec(), 270);
  const auto error = [&](std::size_t count, std::size_t scalars, int threads) {
    return refusal([&] {
      (void)curve.msm(std::span(terms.points).first(count), std::span(terms.scalars).first(scalars),
                      threads);
    });
  };
  EXPECT_THAT(error(9, 8, 1), HasSubstr("9 points and 8 scalars"));
  EXPECT_THAT(error(2, 2, 0), HasSubstr("thread count"));
  terms.points[260].y += 1;
  EXPECT_THAT(error(270, 270, 2), testing::ContainsRegex("260.*not on the curve"));
  terms.points[259] = plain_add(terms.spec, terms.points[259], {0, 1});
  EXPECT_THAT(error(270, 270, 2), testing::ContainsRegex("259.*subgroup"));
  terms.points[1] = {curve.spec().p - 1, 0};
  EXPECT_THAT(error(270, 270, 2), testing::ContainsRegex(" 1[^0-9].*subgroup"));
  EXPECT_THAT(error(2, 2, 1), testing::ContainsRegex(" 1[^0-9].*subgroup"));
}

}  // namespace
}  // namespace pmns::test
