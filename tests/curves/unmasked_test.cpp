// No call on a curve may trap, whatever its caller has unmasked.
#include "tests/simd/unmasked.hpp"

#include <pmns/curves.hpp>

namespace pmns::test {
namespace {

TEST_F(Unmasked, Curves) {
  for (const std::string& name : curve_names()) {
    const Curve curve(Curve(name).spec());
    const Point& g = curve.generator();
    EXPECT_TRUE(curve.contains(g));
    EXPECT_EQ(curve.mul(g, curve.order() - 1), curve.neg(g));

    std::vector points = {g};
    while (points.size() < 200) points.push_back(curve.add(points.back(), g));
    const mpz_class scalar = curve.order() / 7;
    const std::vector scalars(points.size(), scalar);
    const Point expected = curve.mul_vartime(g, scalar * (200 * 201 / 2));
    EXPECT_EQ(curve.msm(points, scalars, 2), expected);
    EXPECT_EQ(curve.prepare(points, 2).msm(scalars), expected);
    EXPECT_NE(curve.field() + curve.msm_field(), "");

    if (curve.spec().form != CurveForm::weierstrass) continue;
    const std::vector<std::uint8_t> digest(32, 0x5a);
    EXPECT_TRUE(curve.ecdsa_verify(points[2], digest, curve.ecdsa_sign(3, digest)));
  }
}

}  // namespace
}  // namespace pmns::test
