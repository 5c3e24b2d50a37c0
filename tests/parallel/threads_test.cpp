// The suites named Team* use no OpenMP and no fork, so that ThreadSanitizer can run them.
#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <thread>

#include "parallel/cores.hpp"
#include "tests/parallel/process.hpp"
#include "tests/support.hpp"

namespace pmns::test {
namespace {

Field divided(const Parameters& parameters, const FieldOptions& options) {
  return detail::tuned_field(parameters, options, {.always_partition = true});
}

void check_thread_counts(const Parameters& parameters, Scheduler scheduler) {
  const auto alone = check_field(Field(parameters), parameters, 5);
  for (const Isa isa : isas()) {
    for (const int threads : {2, 3, 6, 8}) {
      const Field field = divided(parameters, {threads, scheduler, isa});
      EXPECT_EQ(detail::backend_of(field).traits().parts,
                parameters.method() == Method::residue ? 1 : threads);
      EXPECT_TRUE(check_field(field, parameters, 5) == alone) << threads << ' ' << to_string(isa);
    }
  }
}

// Whether 3^(2^count) comes out right.
bool squares_correctly(const Field& field, int count) {
  Element a = field.from_integer(3);
  for (int i = 0; i < count; ++i) field.sqr(a, a);
  return field.to_integer(a) == power_mod(3, detail::power_of_two(count), field.modulus());
}

Parameters small_system() { return generate(named_prime("modp1536"), {.method = Method::red64}); }

// n = 45 gives six parts a block each, and so the six-way arrangement.
Parameters system_of(Method method) {
  GenerateOptions options{.method = method};
  if (method != Method::spectral && method != Method::residue) options.n = 45;
  return generate(named_prime("modp2048"), options);
}

class TeamMethod : public testing::TestWithParam<Method> {};
class OpenMpMethod : public TeamMethod {};
INSTANTIATE_TEST_SUITE_P(Threads, TeamMethod, testing::ValuesIn(kMethods), kMethodName);
INSTANTIATE_TEST_SUITE_P(Threads, OpenMpMethod, testing::ValuesIn(kMethods), kMethodName);

TEST_P(TeamMethod, GivesTheSameCoefficients) {
  check_thread_counts(system_of(GetParam()), Scheduler::pthread);
}

TEST_P(OpenMpMethod, GivesTheSameCoefficients) {
  check_thread_counts(system_of(GetParam()), Scheduler::openmp);
}

TEST(Team, DividesAProductModuloAnyE) {
  for (const Method method : {Method::red64, Method::red128}) {
    check_thread_counts(
        generate(named_prime("bls12-381"), {.method = method, .external = "X^49 + X^7 + 1"}),
        Scheduler::pthread);
  }
}

TEST(Team, ServesManyCallersOfOneField) {
  const Field field(small_system(), {.threads = 2});
  std::vector<std::jthread> callers(8);
  for (auto& caller : callers)
    caller = std::jthread([&] { EXPECT_TRUE(squares_correctly(field, 300)); });
}

TEST(Team, IsMadeAndDestroyedByManyThreadsAtOnce) {
  const Parameters parameters = generate(named_prime("p256"), {.method = Method::red64});
  std::vector<std::jthread> makers(6);
  for (auto& maker : makers) {
    maker = std::jthread([&] {
      for (int i = 0; i < 20; ++i)
        EXPECT_TRUE(squares_correctly(Field(parameters, {.threads = 3}), i));
    });
  }
}

TEST(Team, SleepsWhenIdleAndWakesAgain) {
  const Field field(small_system(), {.threads = 2});
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(squares_correctly(field, 10));
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);
  }
}

// Spinning through a time slice at each exchange would cost minutes of CPU time here.
TEST(Team, DoesNotSpinWithSixteenThreadsOnOneCore) {
  const Parameters parameters = small_system();
  std::jthread([&] {
    detail::pin_to_core(0);
    ASSERT_EQ(detail::available_cores(), 1);
    const std::clock_t before = std::clock();
    EXPECT_TRUE(squares_correctly(divided(parameters, {.threads = 16}), 1000));
    EXPECT_LT(std::clock() - before, 10 * CLOCKS_PER_SEC);
  }).join();
}

TEST(Threads, WorkInAChildAfterFork) {
  const Parameters parameters = small_system();
  for (const Scheduler scheduler : {Scheduler::pthread, Scheduler::openmp}) {
    std::optional<Field> field(std::in_place, parameters, FieldOptions{2, scheduler});
    ASSERT_TRUE(squares_correctly(*field, 10));
    EXPECT_TRUE(holds_in_a_child([&] {
      std::vector a(4, field->from_integer(2));
      field->pow_batch(a, a, Polynomial(4, 10));
      const bool right = squares_correctly(*field, 50) && field->to_integer(a[3]) == 1024;
      field.reset();
      return right && squares_correctly(Field(parameters, {2, scheduler}), 50);
    }));
    EXPECT_TRUE(holds_in_a_child([&] {
      field.reset();
      return true;
    }));
    EXPECT_TRUE(squares_correctly(*field, 10));
  }
}

TEST(Threads, ThatCannotStartAreAnError) {
  const Parameters parameters = small_system();
  EXPECT_TRUE(holds_in_a_child([&] {
    forbid_threads();
    return error_of([&] { (void)Field(parameters, {.threads = 4}); })
        .starts_with("cannot start thread");
  }));
}

TEST(Threads, AreNotUsedWhereTheyWouldBeSlower) {
  const mpz_class p = named_prime("modp1024");
  for (const Method method : {Method::automatic, Method::spectral}) {
    const Field field(generate(p, {.method = method}), {.threads = 4});
    EXPECT_EQ(detail::backend_of(field).traits().parts, 1);
  }
}

TEST(Cores, FollowTheTightestQuota) {
  const auto root =
      std::filesystem::path(testing::TempDir()) / ("pmns-cgroup-" + std::to_string(getpid()));
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  write("v2", "0::/outer/inner");
  write("outer/cpu.max", "350000 100000");
  write("outer/inner/cpu.max", "max 100000");
  write("v1", "5:cpuset:/outer\n4:cpu,cpuacct:/job");
  write("cpu,cpuacct/job/cpu.cfs_quota_us", "50000");
  write("cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  EXPECT_EQ(detail::quota_cores(root / "v2", root), 3);
  EXPECT_EQ(detail::quota_cores(root / "v1", root), 1);
  write("reversed", "4:cpuacct,cpu:/job");
  EXPECT_EQ(detail::quota_cores(root / "reversed", root), 1);
  EXPECT_GT(detail::quota_cores(root / "none", root), kMaxThreads);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace pmns::test
