// Runs `pmns bench` and `pmns choose` as a user would, with samples too short to mean anything.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench/studies/studies.hpp"
#include "parallel/cores.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::bench {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kBench = "pmns bench --repetitions 2 ";

class Bench : public testing::Test, protected cli::Workspace {
 protected:
  [[nodiscard]] json results(const std::string& arguments) const {
    const json report = json::parse(output(kBench + "--format json " + arguments));
    EXPECT_EQ(report.size(), 2);
    EXPECT_TRUE(report.at("machine").contains("compiler"));
    return report.at("results");
  }

  // The only row that has all of these fields.
  static json row(const json& rows, const json& fields) {
    json found = json::array();
    for (const json& candidate : rows) {
      json merged = candidate;
      merged.update(fields);
      if (merged == candidate) found.push_back(candidate);
    }
    EXPECT_EQ(found.size(), 1) << fields;
    return found.at(0);
  }
};

TEST_F(Bench, SweepsSizesMethodsAndThreads) {
  const json rows = results("--bits 256,300 --methods auto,red64 --threads 1,2");
  const json reference = row(rows, {{"bits", 300}, {"method", "gmp-montgomery"}});
  const json ours = row(rows, {{"op", "mul"}, {"bits", 300}, {"method", "red64"}, {"threads", 2}});
  EXPECT_NEAR(ours["speedup"], double(reference["ns"]) / double(ours["ns"]), 0.001);
  EXPECT_LE(ours["min_ns"], ours["median_ns"]);
  EXPECT_EQ(ours["repetitions"], 2);
  EXPECT_NE(row(rows, {{"bits", 256}, {"method", "auto"}, {"threads", 1}})["resolved_method"],
            "auto");
  row(rows, {{"bits", 300}, {"method", "cios-nocarry"}});
}

TEST_F(Bench, RunsEveryOperationOnAComposite) {
  const json rows = results(
      "--modulus 1000036000099 --factors 1000003,1000033 --methods toeplitz --threads 2 "
      "--op mul,sqr,add,conversion,pow,pow_vartime,batch");
  for (const json& each : rows) EXPECT_GT(each["speedup"], 0) << each;
  row(rows, {{"op", "pow"}, {"method", "mpz_powm_sec"}, {"modulus", "user"}});
  row(rows, {{"op", "pow_batch"}, {"method", "mpz_powm"}, {"threads", 2}});
  EXPECT_FALSE(std::filesystem::exists(path("cache")));
}

TEST_F(Bench, TakesAnyModulus) {
  for (const char* modulus :
       {"--modulus 1000", "--modulus 1000036000099", "--bits 300 --random", "--bits 32768"}) {
    const json rows = results(std::string(modulus) + " --op mul,sqr,add,setup --threads 1");
    for (const char* op : {"mul", "sqr", "add", "setup"}) {
      const json field =
          row(rows, {{"op", op}, {"method", "field"}, {"pmns", false}, {"baseline", false}});
      EXPECT_GT(field["speedup"], 0) << modulus;
      EXPECT_GT(row(rows, {{"op", op}, {"method", field["arithmetic"]}})["speedup"], 0);
      EXPECT_THAT(row(rows, {{"op", op}, {"pmns", true}})["skipped"], HasSubstr("a PMNS"));
    }
  }
  row(results("--modulus 1000 --methods field --threads 1"),
      {{"method", "field"}, {"reference", "gmp-division"}});
}

TEST_F(Bench, TimesFunctionsAndAlgorithms) {
  const json rows = results(
      "--bits 256 --random --methods field --threads 1 --exponent-bits 17,64 --batch 2,5 --memory "
      "--op powm,powm_sec,powm_batch,fixed_pow,fixed_setup,multi_pow,sqr_repeated,inverse,"
      "inverse_vartime,inverse_batch,is_prime,next_prime,rsa,rsa_batch");
  for (const json& each : rows) EXPECT_GT(each["speedup"], 0) << each;
  row(rows,
      {{"op", "powm"}, {"method", "function"}, {"exponent_bits", 17}, {"modulus", "random256"}});
  row(rows, {{"op", "rsa_batch"}, {"method", "openssl"}, {"batch", 5}, {"modulus", "rsa256"}});
  const json ours =
      row(rows, {{"op", "multi_pow"}, {"method", "field"}, {"batch", 2}, {"exponent_bits", 64}});
  const json same = row(
      rows, {{"op", "multi_pow"}, {"method", "gmp-limbs"}, {"batch", 2}, {"exponent_bits", 64}});
  EXPECT_NEAR(ours["kernel_gain"], double(same["ns"]) / double(ours["ns"]), 0.001);
}

TEST_F(Bench, ComparesSplitsSchedulersAndInstructionSets) {
  const json rows = results(
      "--bits 1024 --methods toeplitz --baselines none --splits all --isa portable --threads 1,2 "
      "--schedulers pthread,openmp --always-partition --phases");
  EXPECT_EQ(row(rows, {{"label", "toeplitz portable splits:2"}})["splits"], "2");
  const json shared = row(rows, {{"label", "toeplitz openmp portable splits:none forced"}});
  EXPECT_EQ(shared["threads_used"], 2);
  EXPECT_NEAR(double(shared["product_ns"]) + double(shared["quotient_ns"]) +
                  double(shared["reduction_ns"]) + double(shared["waiting_ns"]),
              shared["ns"], 0.01);
}

TEST_F(Bench, SaysWhyACombinationCannotExist) {
  const json rows = results("--bits 256 --methods red64,cios-nocarry,mpz_powm --n 2 --threads 1");
  for (const char* method : {"red64", "cios-nocarry", "mpz_powm"}) {
    EXPECT_TRUE(row(rows, {{"method", method}, {"ns", nullptr}})["skipped"].is_string());
  }
  EXPECT_EQ(row(rows, {{"method", "gmp-montgomery"}})["speedup"], 1);
}

TEST_F(Bench, MarksOversubscribedRows) {
  const int threads = std::min(detail::available_cores() + 1, kMaxThreads);
  const json rows = results("--bits 256 --methods red64 --threads 1," + std::to_string(threads));
  EXPECT_EQ(row(rows, {{"threads", threads}})["oversubscribed"],
            threads > detail::available_cores());
  EXPECT_EQ(row(rows, {{"method", "red64"}, {"threads", 1}})["oversubscribed"], false);
}

TEST_F(Bench, SaysWhenARowFellBack) {
  const std::string command = "OMP_THREAD_LIMIT=1 " + kBench +
                              "--bits 256 --methods red64 --op mul,mul_batch --threads 1,2 "
                              "--schedulers openmp --baselines gmp-montgomery";
  const json rows = json::parse(output(command + " --format json")).at("results");
  const json limited = row(rows, {{"op", "mul"}, {"method", "red64"}, {"threads", 2}});
  EXPECT_EQ(limited["threads_used"], 1);
  EXPECT_EQ(limited["fell_back"], 1);
  EXPECT_EQ(row(rows, {{"op", "mul_batch"}, {"method", "red64"}, {"threads", 2}})["threads_used"],
            1);
  EXPECT_EQ(row(rows, {{"op", "mul"}, {"method", "red64"}, {"threads", 1}})["fell_back"], 0);
  EXPECT_EQ(row(rows, {{"method", "gmp-montgomery"}, {"threads", 2}})["skipped"],
            "OpenMP grants 1 of 2 threads");
  EXPECT_NE(output(command).find("100% fell back to one thread"), std::string::npos);
}

TEST_F(Bench, CountsEveryCoreWhenOpenMpBindsThreads) {
  const json report =
      json::parse(output("OMP_PROC_BIND=true " + kBench +
                         "--format json --bits 256 --methods red64 --baselines none"));
  EXPECT_EQ(report["machine"]["cores"], detail::available_cores());
}

TEST_F(Bench, PutsThePapersRatiosBesideOurs) {
  const json red64 = row(results("--table 1"), {{"bits", 512}, {"method", "red64"}});
  EXPECT_NEAR(red64["paper_ratio"], 432.0 / 443, 0.001);
  EXPECT_GT(red64["our_ratio"], 0);
  EXPECT_THAT(output("taskset -c $(cut -d' ' -f39 /proc/self/stat) " + kBench + "--table 8"),
              HasSubstr("needs 8 cores, has 1"));
}

TEST_F(Bench, ProjectsFromPiecesTimedHere) {
  if (detail::available_cores() < 2) GTEST_SKIP() << "needs two cores";
  const json rows = results(
      "--bits 1024 --methods red64,spectral --baselines none --op mul,sqr --threads 2 --project "
      "--always-partition --schedulers pthread,openmp");
  EXPECT_EQ(rows.size(), 2 * (1 + 2 * (1 + 2 * 5)));
  for (const json& each : rows) {
    if (each["threads"] <= 2) continue;
    ASSERT_EQ(each["projected"], true) << each;
    const double cores = each["threads"];
    EXPECT_NEAR(double(each["serial_ns"]) + double(each["parallel_ns"]) / cores +
                    double(each["exchange_ns"]) * std::log2(cores),
                each["ns"], 0.01);
    EXPECT_LT(each["ns_low"], each["ns"]);
    EXPECT_GT(each["ns_high"], each["ns"]);
  }
}

TEST_F(Bench, ProjectsThePapersRowsThatNeedMoreCores) {
  const int cores = detail::available_cores();
  if (cores < 2 || cores >= 6) GTEST_SKIP() << "needs two to five cores";
  const json rows = results("--table 7 --project --plot p.svg");
  for (const json& each : rows) EXPECT_EQ(each["projected"], each["threads"] > cores) << each;
  const json six = row(rows, {{"bits", 4096}, {"method", "red64"}, {"threads", 6}});
  const double gmp = row(rows, {{"bits", 4096}, {"method", "gmp-montgomery"}})["ns"];
  EXPECT_NEAR(six["our_ratio"], gmp / double(six["ns"]), 0.001);
  EXPECT_NEAR(six["our_ratio_low"], gmp / double(six["ns_high"]), 0.001);
  EXPECT_NEAR(six["our_ratio_high"], gmp / double(six["ns_low"]), 0.001);
  EXPECT_THAT(read("p.svg"), HasSubstr("projection and its interval"));
}

TEST_F(Bench, DrawsEverySavedReportAgain) {
  for (const std::string& command :
       {kBench + "--bits 256,384 --methods auto,red64,field --op mul,setup,pow_batch --batch 2,3 "
                 "--exponent-bits 9 --threads 1,2 --schedulers openmp --isa portable --splits none "
                 "--always-partition --project --memory --baselines none --plot a.svg",
        kBench + "--modulus 1000 --threads 1 --plot a.svg",
        kBench + "--bits 256 --methods red64 --external '\\$%<\xff' --plot a.svg",
        kBench + "--table 1 --project --plot a.svg", kBench + "--curve-op msm --points 3",
        std::string("pmns choose --bits 256 --threads 200 --repetitions 2")}) {
    SCOPED_TRACE(command);
    output(command + " --format json -o r.json");
    EXPECT_EQ(output("pmns bench --from - --format json < r.json"), read("r.json"));
    EXPECT_THAT(output("pmns bench --from r.json --format latex"), HasSubstr("\\end{table}"));
    if (!command.ends_with(".svg")) continue;
    output("pmns bench --from r.json --plot b.svg");
    EXPECT_EQ(read("a.svg"), read("b.svg"));
  }
  const std::string verdict = output("pmns choose --from r.json");
  EXPECT_THAT(verdict, testing::AllOf(HasSubstr("Winner: "), HasSubstr("Generating a PMNS")));
  if (detail::available_cores() < 200) {
    EXPECT_THAT(verdict, HasSubstr("budget of 200 threads"));
  }
}

TEST_F(Bench, FiltersASavedReportAndGivesEachChartAFile) {
  output(kBench +
         "--bits 256,384 --methods red64,limbs --op mul,sqr --threads 1 --format json -o r.json");
  EXPECT_THAT(json::parse(read("r.json"))["machine"]["gmp_build"].get<std::string>(),
              testing::Not(testing::IsEmpty()));
  std::set<std::string> methods;
  const json kept = json::parse(
      output("pmns bench --from r.json --methods red64,flint --bits 384 --op sqr --format json"));
  for (const json& each : kept["results"]) methods.insert(each["method"].get<std::string>());
  EXPECT_EQ(kept["results"].size(), 3U);
  EXPECT_THAT(methods, testing::ElementsAre("flint", "gmp-montgomery", "red64"));
  EXPECT_THAT(run("pmns bench --from r.json --methods twin").err, HasSubstr("no row of"));
  output("pmns bench --from r.json --plot p.svg");
  EXPECT_THAT(read("p.svg"),
              testing::AllOf(HasSubstr("mul against"), testing::Not(HasSubstr("sqr"))));
  EXPECT_THAT(read("p-sqr-size.svg"), HasSubstr("sqr against"));
}

TEST_F(Bench, DrawsTheFirstReleasesReports) {
  const std::string from = "pmns bench --plot p.svg --from '" PMNS_FIRST_REPORTS "'/";
  EXPECT_THAT(output(from + "sweep.json"),
              testing::AllOf(HasSubstr("mul_batch of 5,"), HasSubstr("360-885")));
  // What is saved again is in the present form, and has lost nothing.
  output(from + "sweep.json --format json -o new.json");
  const json before = json::parse(output("cat '" PMNS_FIRST_REPORTS "'/sweep.json"))["results"];
  const json after = json::parse(read("new.json"))["results"];
  for (std::size_t i = 0; i < before.size(); ++i) {
    for (const auto& [key, value] : before[i].items()) EXPECT_EQ(after.at(i).at(key), value) << key;
  }
  EXPECT_EQ(output("pmns bench --from new.json"), output(from + "sweep.json"));
  EXPECT_THAT(output(from + "choose.json"), HasSubstr("Winner: "));
  EXPECT_THAT(output(from + "table.json"), HasSubstr("Table 1: "));
  EXPECT_THAT(read("p.svg"), testing::AllOf(HasSubstr("Meloni"), HasSubstr(">0.98<")));
}

TEST_F(Bench, ReadsASavedReportWholeOrNotAtAll) {
  output(kBench +
         "--bits 256 --methods red64 --threads 1 --baselines none --format json -o r.json");
  const std::string good = read("r.json");
  write("bom.json", "\xef\xbb\xbf" + output("sed 's/$/\\r/' r.json"));
  EXPECT_EQ(output("pmns bench --from bom.json --format json"), good);

  const auto with = [&](const char* key, const json& value) {
    json report = json::parse(good);
    report["results"][1][key] = value;
    return report.dump();
  };
  std::string many = "[{}";
  for (int i = 0; i < 10100; ++i) many += ",{}";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {good.substr(0, good.size() / 2), "truncated"},
      {good + good, "not valid JSON"},
      {good + '\0' + good, "zero byte"},
      {R"({"benchmarks": []})", "no report"},
      {R"({"a": 1, "a": 2})", "twice"},
      {"[1e999]", "large or hex number"},
      {std::string(100000, '['), "nested"},
      {many, "10000 records"},
      {with("ns", 0), "result 2: 'ns' must be a number"},
      {with("ns", nullptr), "'ns' is missing"},
      {with("bits", 1e9), "'bits' must be"},
      {with("threads", 1.5), "whole number"},
      {with("method", "red65"), "unknown method"},
      {with("op", "div"), "unknown operation"},
      {with("threads_used", nullptr), "'threads_used' is missing"},
      {with("too_close_to", 3), "list of texts"}};
  for (const auto& [text, cause] : cases) {
    write("bad.json", text);
    const cli::Outcome outcome = run("pmns bench --from bad.json -o out --plot p.svg");
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(path("out")) || std::filesystem::exists(path("p.svg")));

  for (const char* clash : {"-o ./r.json", ">> r.json", "--plot link.svg"}) {
    EXPECT_EQ(run(std::string("ln -sf r.json link.svg; pmns bench --from r.json ") + clash).status,
              2);
  }
  EXPECT_EQ(read("r.json"), good);
  write("wrong.json", with("skipped", "WRONG: its result differs from GMP's"));
  EXPECT_EQ(run("pmns bench --from wrong.json").status, 1);
}

TEST_F(Bench, KeepsGoogleBenchmarksOwnOutput) {
  const std::string sweep = kBench + "--bits 256 --methods red64 --threads 1 ";
  const json printed = json::parse(
      output(sweep + "--benchmark_filter=red64 --benchmark_format=json --benchmark_out=g.json"));
  EXPECT_EQ(printed["benchmarks"][0]["name"], "mul/256/red64/threads:1/real_time");
  EXPECT_EQ(json::parse(read("g.json"))["benchmarks"], printed["benchmarks"]);
}

TEST_F(Bench, WritesItsReportAndPlot) {
  const cli::Outcome outcome =
      run(kBench + "--bits 256,384 --methods red64 --format csv -o r.csv --plot p.svg");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("%")));
  EXPECT_THAT(read("r.csv"), testing::StartsWith("op,bits,method,threads,ns,speedup,"));
  EXPECT_THAT(read("p.svg"), HasSubstr("bits of the modulus (log scale)"));
}

TEST_F(Bench, RefusesBadInputBeforeAnyWork) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"bench --methods red65", "red64, red128"},
      {"bench --op div", "mul, sqr"},
      {"bench --baselines gnu", "gmp-montgomery"},
      {"bench --format xml", "json, csv"},
      {"bench --splits 4", "2s and 3s"},
      {"bench --bits 1664,99999", "32768"},
      {"bench --threads 0", "--threads"},
      {"bench --repetitions 0", "repetitions"},
      {"bench --modulus 0", "at least 1"},
      {"bench --modulus 15 --factors 3,7", "product"},
      {"bench --modulus 15 --random", "excludes"},
      {"bench --exponent-bits 17", "pow, pow_vartime"},
      {"bench --op pow --exponent-bits 0", "--exponent-bits"},
      {"bench --op powm --batch 4", "mul_batch, pow_batch"},
      {"bench --op powm --isa avx2", "PMNS_ISA"},
      {"choose --bits 256 --op powm", "with bench"},
      {"bench --plot missing/p.svg", "missing"},
      {"bench --plot p.png", ".svg"},
      {"bench -o p.svg --plot ./p.svg", "twice"},
      {"bench --benchmark_out=missing/g", "missing"},
      {"bench --benchmark_format=xml", "console"},
      {"bench --benchmark_nothing=1", "--benchmark_nothing"},
      {"bench --nothing", "--nothing"},
      {"bench --paper-tables --bits 256", "excludes"},
      {"bench --op pow --project", "mul, sqr, mul_batch"},
      {"bench --from r.json --random", "excludes --random"},
      {"bench --from r.json --benchmark_filter=x", "excludes"},
      {"choose --from r.json --threads 2", "excludes --threads"},
      {"bench --from missing.json", "cannot read missing.json"},
      {"bench --op pow --phases", "mul and sqr"},
      {"choose", "--bits or --modulus"},
      {"choose --bits 256,512", "one size"}};
  for (const auto& [arguments, cause] : cases) {
    const cli::Outcome outcome = run("pmns " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
  }
  EXPECT_FALSE(std::filesystem::exists(path("cache")));
}

TEST_F(Bench, ChoosePrintsACommandThatWorks) {
  write("my prime", "1000003\n");
  const json choice = json::parse(
      output("pmns choose --modulus 'my prime' --repetitions 2 --format json"))["choice"];
  const std::string command = choice["command"];
  EXPECT_THAT(choice["cpp"][0], HasSubstr("pmns::Method::" + std::string(choice["method"])));
  EXPECT_EQ(output(command.substr(0, command.size() - 3) + "2000 1000"), "999997\n");
}

TEST_F(Bench, ChooseSaysWhetherAPmnsPays) {
  EXPECT_THAT(output("pmns choose --modulus 1000 --repetitions 2"), HasSubstr("never pays"));
  const json choice =
      json::parse(output("pmns choose --modulus p384 --repetitions 2 --format json"))["choice"];
  EXPECT_GT(choice["generation"]["seconds"], 0);
  EXPECT_EQ(run(choice["generation"]["command"]).status, 0);
  EXPECT_EQ(output("pmns mul --params params.json 6 7"), "42\n");
}

TEST(Roadmap, MarksBothChoicesAndFitsATerminal) {
  Session session({}, {"--benchmark_repetitions=2"}, [](std::string_view, double) {});
  Report report = run_roadmap(
      session, {session.store.subject_of_size(1024), session.store.subject_of_size(1536)}, false,
      true);
  // The width of a column must not depend on how busy this machine is.
  for (Row& row : report.rows) {
    if (!row.timing) continue;
    row.timing = {.least = 12345, .median = 23456, .spread = 0.5, .repetitions = 2};
    row.speedup = 12.5;
    if (row.efficiency) row.efficiency = 1;
    if (row.phases) row.phases->fill(12345);
    if (!row.projection) continue;
    row.projection = {
        .ns = Interval{12345, 23456}, .base_threads = 2, .base_ns = 12345, .base_model_ns = 12345};
    row.speedup_range = {10, 20};
  }
  report.tables = lay_out(report, this_machine());
  std::vector<std::string> advised;
  for (const Row& row : report.rows) {
    if (row.paper_choice) advised.push_back(row.who());
  }
  EXPECT_THAT(advised, testing::ElementsAre("red64", "toeplitz"));
  EXPECT_THAT(report.rows, testing::Contains(testing::Field(&Row::winner, true)).Times(2));
  EXPECT_THAT(report.tables[0].headings, testing::Contains("<Field(n)"));
  std::istringstream text(render(report, this_machine(), Format::table));
  for (std::string line; std::getline(text, line);) EXPECT_LE(line.size(), 80) << line;
}

}  // namespace
}  // namespace pmns::bench
