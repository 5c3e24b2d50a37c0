#pragma once
#include <gtest/gtest.h>

#include <cfenv>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace pmns::test {

/// A test in which every floating-point exception traps, which ends it with SIGFPE. Threads that
/// start meanwhile inherit that.
class Unmasked : public testing::Test {
 protected:
  void SetUp() override {
    std::feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(FE_ALL_EXCEPT) == -1) GTEST_SKIP() << "this CPU has no traps";
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() & ~unsigned{_MM_MASK_DENORM});
#endif
    armed_ = true;
  }

  void TearDown() override {
    const int traps = fegetexcept();
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);
    if (!armed_) return;
    EXPECT_EQ(traps, FE_ALL_EXCEPT);
    EXPECT_EQ(rounding, FE_UPWARD);
  }

 private:
  bool armed_ = false;
};

}  // namespace pmns::test
