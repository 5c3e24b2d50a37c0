#include "support/watch.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "gen/hensel.hpp"
#include "parallel/batch.hpp"
#include "support/integers.hpp"

namespace pmns::detail {
namespace {

struct Interrupted {};

// The caller's item ends once a helper has the other, which only the watch can end.
TEST(PoolWatch, StopsAHelperAfterTheCallerIsDone) {
  Watch watch([] { throw Interrupted(); });
  std::atomic<bool> begun{false};
  const auto body = [&](std::size_t i) {
    if (i == 1) begun = true;
    while (i == 1 || !begun) checkpoint();
  };
  EXPECT_THROW(for_each_index(2, 2, body), Interrupted);
}

// (X - 2)^2 (X - 3) (X - 5) (X^2 + 1), whose last factor has no root.
TEST(PoolWatch, LeavesTheRootsOfAPolynomialAsTheyAre) {
  Watch watch([] {});
  EXPECT_EQ(common_roots({60, -92, 111, -104, 52, -12, 1}, {}, power_of_two(2203) - 1),
            (std::vector<mpz_class>{2, 3, 5}));
}

}  // namespace
}  // namespace pmns::detail
