// Constant time of the formulas on the AVX-512 products, which valgrind cannot run. The code that
// calls the formulas is the same on every CPU, and constant_time.cpp checks it.
#include "tests/constant_time/trace.hpp"

#include <gtest/gtest.h>

#include "curves/group.hpp"

namespace pmns::test {
namespace {

using namespace detail::curves;

class TraceCurve : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Trace, TraceCurve, testing::ValuesIn(curve_names()));

// No formula looks at whether its point is on the curve, so any coordinates will do.
TEST_P(TraceCurve, IsTheSameForAnySecret) {
  const detail::Features features = detail::usable_features();
  if (!features.avx512) GTEST_SKIP() << "needs AVX-512";
  const CurveSpec spec = named_spec(GetParam());
  const Group group(spec, pmns_arithmetic(built_in_system(spec.p).value(), features), features,
                    LaneKind::none);
  const Law& law = group.law();
  const detail::Backend& field = law.backend();
  const Comparison comparison = compare_traces(8 * field.modulus_limbs(), [&](Secret secret) {
    const detail::Buffer x = field.element(detail::limbs_of(secret));
    Slot other{};
    for (std::size_t at = 0; at < law.point_words(); at += law.element_words()) {
      std::copy_n(x.data(), law.element_words(), &other[at]);
    }
    Slot point = other;
    law.twice(point.data(), 1);
    law.negate(point.data(), secret[0] != 0);
    law.add(point.data(), other.data());
    law.add_base(point.data(), other.data());
    detail::Buffer state(kLadderElements * law.element_words());
    law.ladder_start(state.data(), point.data());
    law.ladder_step(state.data());
    law.ladder_end(point.data(), state.data(), other.data());
    static_cast<void>(field.to_limbs(law.element(point.data(), 0).data()));
  });
  EXPECT_EQ(comparison.difference, "") << GetParam();
  EXPECT_GT(comparison.steps, 1000) << GetParam();
}

}  // namespace
}  // namespace pmns::test
