// Most tests loop over the instruction sets that the CPU has. These show which it does not.
#include "tests/support.hpp"

namespace pmns::test {
namespace {

class Kernels : public EachIsa {};
PMNS_FOR_EACH_ISA(Simd, Kernels);

TEST_P(Kernels, RunAndAreAmongThoseThatOtherTestsUse) {
  EXPECT_THAT(isas(), testing::Contains(GetParam()));
  for (const Method method : kMethods) {
    const Parameters parameters = generate(named_prime("p521"), {.method = method});
    const Field field(parameters, {.isa = GetParam()});
    EXPECT_EQ(field.isa(), GetParam());
    check_field(field, parameters, 3);
  }
}

}  // namespace
}  // namespace pmns::test
