// Runs `pmns bench --curves` as a user would, with samples too short to mean anything.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/curves/races.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::bench {
namespace {

using testing::HasSubstr;

class CurveBench : public testing::Test, protected cli::Workspace {};

TEST_F(CurveBench, RunsEveryRace) {
  const auto report = nlohmann::json::parse(
      output("pmns bench --curves --points 20 --repetitions 1 --format json"));
  std::map<std::string, nlohmann::json> rows;
  for (const auto& row : report.at("results")) {
    rows[std::string(row["op"]) + " " + std::string(row["subject"]) + " " +
         std::string(row["contestant"])] = row;
  }
  EXPECT_NEAR(rows.at("table3 brainpoolP512r1 pmns")["paper_ratio"], 347.0 / 405, 1e-9);
  EXPECT_NEAR(rows.at("table5 kss16-330 pmns")["paper_ratio"], 248.0 / 225, 1e-9);
  const auto& ours = rows.at("sign p256 pmns");
  EXPECT_NEAR(ours["speedup"],
              double(rows.at("sign p256 openssl")["min_ns"]) / double(ours["min_ns"]), 1e-9);
  EXPECT_TRUE(rows.at("mul jubjub mul")["speedup"].is_null());
  EXPECT_TRUE(rows.contains("msm bls12-377 x 20 1 thread"));
}

TEST_F(CurveBench, WritesTablesAndCsv) {
  const std::string command = "pmns bench --curve-op msm --points 5 --repetitions 1";
  EXPECT_THAT(output(command), HasSubstr("An MSM of prepared points"));
  EXPECT_THAT(output(command + " --format csv"), HasSubstr("\n\"msm\",\"jubjub x 5\","));
  EXPECT_THAT(output("! pmns bench --curves --bits 256 2>&1"),
              HasSubstr("--curves excludes --bits"));
}

TEST(CurveRaces, NameAWrongRunnerAndAnUnknownOperation) {
  const auto idle = [](long steps) {
    for (volatile long i = 0; i < steps;) i = i + 1;
  };
  Races races = {{"mul", "toy", {{"liar", idle, [] { return false; }}}}};
  Timer timer({"--benchmark_repetitions=1"}, [](std::string_view, double) {});
  std::vector<Finish> finishes;
  EXPECT_EQ(run_races(races, timer, finishes), "mul/toy/liar");
  EXPECT_EQ(finishes.at(0).field, "WRONG RESULT");
  EXPECT_THROW(curve_races({"pairing"}, 1), Error);
}

}  // namespace
}  // namespace pmns::bench
