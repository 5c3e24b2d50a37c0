// The pool, and what happens when a thread is late. ThreadSanitizer runs the suites Pool and Team.
#include <atomic>
#include <stdexcept>
#include <thread>

#include "parallel/batch.hpp"
#include "parallel/cores.hpp"
#include "parallel/dispatcher.hpp"
#include "tests/parallel/process.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

using namespace std::chrono_literals;
using detail::for_each_index;

bool visits_each_once(std::size_t count, int threads) {
  std::vector<int> visits(count);
  for_each_index(count, threads, [&](std::size_t i) { ++visits[i]; });
  return visits == std::vector<int>(count, 1);
}

TEST(Pool, VisitsEachIndexOnce) {
  for (const int threads : {1, 2, 3, 8}) {
    for (const std::size_t count : {0U, 1U, 2U, 7U, 33U, 1000U}) {
      EXPECT_TRUE(visits_each_once(count, threads));
    }
  }
}

TEST(Pool, UsesAsManyThreadsAsAsked) {
  std::atomic<int> arrived = 0;
  const auto body = [&](std::size_t) {
    ++arrived;
    EXPECT_TRUE(soon([&] { return arrived == 5; }));
  };
  EXPECT_EQ(tally_of([&] { for_each_index(5, 5, body); }).most_threads, 5);
}

TEST(Pool, ServesManyCallersAndBatchesWithinBatches) {
  std::vector<std::jthread> callers(4);
  for (auto& caller : callers) {
    caller = std::jthread(
        [] { for_each_index(100, 3, [](auto) { EXPECT_TRUE(visits_each_once(9, 4)); }); });
  }
}

TEST(Pool, RethrowsFromEitherSideAndStaysUsable) {
  for (const std::size_t thrower : {0U, 1U}) {
    std::atomic<int> arrived = 0;
    const auto body = [&](std::size_t i) {
      ++arrived;
      EXPECT_TRUE(soon([&] { return arrived == 2; }));
      if (i == thrower) throw Error("from a body");
    };
    EXPECT_EQ(error_of([&] { for_each_index(2, 2, body); }), "from a body");
  }
}

TEST(Backoff, IgnoresAPassingStall) {
  detail::Backoff backoff;
  for (auto now = detail::SteadyClock::time_point(1h); now.time_since_epoch() < 1h + 2s;
       now += 100ms) {
    backoff.add_stall(4ms, now);
    EXPECT_FALSE(backoff.resting_at(now));
  }
}

TEST(Backoff, KeepsEndlessStallsToASmallPartOfTheTime) {
  for (const auto stall : {20us, 4000us, 30000us}) {
    detail::Backoff backoff;
    auto lost = 0us;
    const auto start = detail::SteadyClock::time_point(1h);
    for (auto now = start; now < start + 1s; now += 10us) {
      if (backoff.resting_at(now)) continue;
      backoff.add_stall(stall, now += stall);
      lost += stall;
    }
    EXPECT_GT(lost, 100ms);  // It keeps trying.
    EXPECT_LT(lost, 200ms);
  }
}

TEST(Backoff, SoonForgetsThatTheProcessWasStopped) {
  detail::Backoff backoff;
  const auto now = detail::SteadyClock::time_point(2h);
  backoff.add_stall(1h, now);
  EXPECT_TRUE(backoff.resting_at(now));
  EXPECT_FALSE(backoff.resting_at(now + 400ms));
}

void check_rests_and_resumes(Scheduler scheduler) {
  const auto late = [](const detail::Job&, const detail::Part& part) {
    if (part.index == 1) std::this_thread::sleep_for(1s);
  };
  const auto job = [](decltype(detail::Job::run) run) {
    detail::Job made{};
    made.run = run;
    return made;
  };
  const detail::Job prompt = job([](const detail::Job&, const detail::Part&) {});
  detail::Dispatcher dispatcher({2, scheduler}, false, false);
  const auto runs_soon = [&](const detail::Job& what) {
    const auto end = detail::SteadyClock::now() + 30s;
    while (!dispatcher.run(what)) {
      if (detail::SteadyClock::now() > end) return false;
    }
    return true;
  };
  // The rest may be over before a busy machine runs this thread again.
  bool rested = false;
  for (int attempt = 0; attempt < 10 && !rested; ++attempt) {
    ASSERT_TRUE(runs_soon(job(late)));
    rested = !dispatcher.run(prompt);
  }
  EXPECT_TRUE(rested);
  EXPECT_TRUE(runs_soon(prompt));
}

TEST(Team, RestsAfterAStallAndThenResumes) { check_rests_and_resumes(Scheduler::pthread); }
TEST(OpenMp, RestsAfterAStallAndThenResumes) { check_rests_and_resumes(Scheduler::openmp); }

TEST(Team, IsMostlyLeftOutOnOneCore) {
  const Parameters parameters = Parameters::load(PMNS_TEST_DATA "/toeplitz.json");
  std::jthread([&] {
    detail::pin_to_core(0);
    const Field field(parameters, {.threads = 2});
    Element a = field.from_integer(3);
    bench::Tally tally;
    int squarings = 0;
    tally.watch([&] {
      for (; tally.alone < tally.together + 1000 && squarings < 200000; ++squarings)
        field.sqr(a, a);
    });
    EXPECT_GT(tally.alone, tally.together);
    EXPECT_EQ(field.to_integer(a), power_mod(3, detail::power_of_two(squarings), field.modulus()));
  }).join();
}

}  // namespace
}  // namespace pmns::test
