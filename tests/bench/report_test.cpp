// What is derived from rows, on made-up times.
#include <gmock/gmock.h>
#include <malloc.h>

#include "bench/compare.hpp"
#include "bench/memory.hpp"
#include "bench/projection.hpp"
#include "bench/report/chart.hpp"
#include "bench/report/verdict.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "bench/timer.hpp"

namespace pmns::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Row timed(const std::string& method, int threads, double ns, Op op = Op::mul) {
  const Subject subject{.modulus = (mpz_class(1) << 1023) + 1};
  Row row{.spec = {.op = op, .subject = subject, .method = method, .threads = threads},
          .timing =
              Timing{.least = ns, .median = ns * 1.1, .first_decile = ns * 1.04, .repetitions = 9}};
  if (!is_baseline(method))
    row.setup = {.method = method, .arithmetic = method, .threads = threads};
  return row;
}

TEST(Statistics, InterquartileRangeIgnoresOutliers) {
  EXPECT_DOUBLE_EQ(interquartile_range({1000, 4, 2, 3, 1}), 2);
  EXPECT_DOUBLE_EQ(interquartile_range({7}), 0);
  EXPECT_DOUBLE_EQ(first_decile({1000, 4, 2, 3, 1}), 2);
}

TEST(Compare, LatencyIsAgainstOneCoreAndThroughputAgainstAsMany) {
  Rows rows = {timed("gmp-montgomery", 1, 800),
               timed("red64", 1, 400),
               timed("red64", 2, 250),
               timed("red64", 1, 300, Op::sqr),
               timed("gmp-montgomery", 1, 800, Op::mul_batch),
               timed("gmp-montgomery", 2, 400, Op::mul_batch),
               timed("red64", 2, 200, Op::mul_batch),
               timed("red64", 1, 1600, Op::convert_in)};
  compare(rows);
  EXPECT_EQ(rows[2].speedup, 3.2);
  EXPECT_EQ(rows[2].efficiency, 0.8);
  EXPECT_EQ(rows[3].of_mul, 0.75);
  EXPECT_EQ(rows[3].speedup, std::nullopt);
  EXPECT_EQ(rows[6].speedup, 2);
  EXPECT_EQ(rows[7].gmp_muls, 2);
  EXPECT_EQ(noise_warning(rows), "");
}

TEST(Compare, WarnsOfNeighboursWithinTheNoise) {
  Rows rows = {timed("red64", 1, 400), timed("toeplitz", 1, 408), timed("spectral", 1, 200),
               timed("auto", 1, 201)};
  rows[3].setup = rows[2].setup;
  compare(rows);
  EXPECT_THAT(rows[0].too_close, ElementsAre("toeplitz"));
  EXPECT_THAT(rows[2].too_close, ElementsAre());
  EXPECT_THAT(noise_warning(rows), HasSubstr("too noisy to rank red64 and toeplitz"));
}

TEST(Compare, TellsTheKernelsGainFromTheAlgorithms) {
  Rows rows = {timed("mpz_powm", 1, 1200, Op::fixed_pow), timed("gmp-limbs", 1, 300, Op::fixed_pow),
               timed("twin", 1, 100, Op::fixed_pow)};
  compare(rows);
  EXPECT_EQ(rows[2].speedup, 12);
  EXPECT_EQ(rows[2].kernel_gain, 3);
}

TEST(Memory, CountsWhatIsHeldAndWhatIsTouched) {
  if (mallinfo2().uordblks == 0) GTEST_SKIP() << "a sanitizer has replaced malloc";
  EXPECT_NEAR(kept_bytes([] { return std::make_shared<std::vector<char>>(5000); }), 5000, 200);
  const auto small_after_scraps = [size = std::size_t{0}]() mutable {
    const std::vector<std::vector<char>> scraps(7, std::vector<char>(size += 100));
    return std::make_shared<std::array<char, 1200>>();
  };
  EXPECT_NEAR(kept_bytes(small_after_scraps), 1200, 100);
  constexpr int kBytes = 16 << 20;
  const auto peak = peak_bytes([] {
    std::vector<char> block(kBytes, 1);
    asm volatile("" : : "r"(block.data()) : "memory");
  });
  if (peak) {
    EXPECT_NEAR(*peak, kBytes, kBytes / 4.0);
  }
}

TEST(Choose, CountsGenerationAndSetUp) {
  Row pmns = timed("spectral", 1, 100), integer = timed("twin", 1, 150);
  pmns.setup_ns = 6e6;
  integer.setup_ns = 1e6;
  EXPECT_EQ(break_even(pmns, 2, integer), (2e9 + 5e6) / 50);
  EXPECT_EQ(break_even(timed("spectral", 1, 149), 2, integer), std::nullopt);
  EXPECT_EQ(break_even(timed("spectral", 1, 200), 2, integer), std::nullopt);
}

TEST(Choose, LeadsWithTheTrueWinner) {
  Rows rows = {timed("gmp-montgomery", 1, 50), timed("red64", 1, 100), timed("toeplitz", 1, 125),
               timed("limbs", 1, 200)};
  compare(rows);
  const Table table = verdict({.winner = rows[1],
                               .runner_up = rows[2],
                               .faster_baseline = rows[0],
                               .integer = rows[3],
                               .field_picks = "limbs",
                               .generation = {{rows[1], "toeplitz", 1, 1'234'567, "pmns gen"}},
                               .paper_advice = "",
                               .command = "pmns mul",
                               .cpp = {}},
                              rows);
  EXPECT_THAT(table.title, testing::StartsWith("Winner: gmp-montgomery"));
  EXPECT_THAT(table.paragraphs,
              testing::Contains(HasSubstr("after about 1,300,000 operations, but never")));
  EXPECT_THAT(table.paragraphs,
              testing::Contains(HasSubstr("auto would pick toeplitz, not red64")));
  EXPECT_THAT(table.paragraphs, testing::Each(Not(HasSubstr("Field(n) would"))));
  EXPECT_THAT(table.code, ElementsAre("pmns gen", "pmns mul"));
}

TEST(Formats, SayWhichRowsArePmnsAndWhatDidTheWork) {
  Rows rows = {timed("gmp-montgomery", 1, 800), timed("auto", 1, 100), timed("field", 1, 200)};
  rows[1].setup = {.method = "spectral", .arithmetic = "spectral"};
  rows[2].setup = {.method = "twin", .arithmetic = "twin"};
  compare(rows);
  const auto as = [&](Format format) {
    return render({rows, timing_tables(rows)}, this_machine(), format);
  };
  EXPECT_THAT(as(Format::table), HasSubstr("auto = spectral  PMNS"));
  EXPECT_THAT(as(Format::markdown), HasSubstr("| field = twin | integer |"));
  EXPECT_THAT(as(Format::csv), testing::AllOf(HasSubstr("true,spectral"), HasSubstr("false,twin")));
  EXPECT_THAT(plot(rows, this_machine()), HasSubstr("auto (PMNS: spectral)"));
  EXPECT_THAT(plot(rows, this_machine()), HasSubstr("field (integer: twin)"));

  rows[1].setup->arithmetic = "lanes";
  EXPECT_THAT(as(Format::markdown), HasSubstr("| auto = lanes | integer |"));
  EXPECT_THAT(as(Format::json), Not(HasSubstr("\"pmns\": true")));
}

TEST(Projection, RecoversAModel) {
  const Model model = fit({{1, 8500, 0}, {2, 4500, 300}, {4, 2500, 600}});
  EXPECT_NEAR(model.serial, 500, 1e-6);
  EXPECT_NEAR(model.parallel, 8000, 1e-6);
  EXPECT_NEAR(model.exchange, 300, 1e-6);
  EXPECT_NEAR(predict(model, 16), 2200, 1e-6);
}

TEST(Projection, DoesNotExtendASuperlinearGain) {
  EXPECT_DOUBLE_EQ(predict(fit({{1, 10000, 0}, {2, 4000, 0}}), 8), 1000);
}

TEST(Projection, IsLabelledEverywhere) {
  Rows rows = {timed("gmp-montgomery", 1, 8000), timed("red64", 1, 8000), timed("red64", 2, 4500),
               timed("red64", 4, 3000)};
  rows[1].phases = {{2000, 3000, 3000, 0}};
  rows[2].phases = {{1000, 1500, 1500, 500}};
  rows[3].phases = {{500, 750, 750, 1000}};
  add_projections(rows);
  ASSERT_EQ(rows.size(), 7);
  EXPECT_EQ(rows[5].spec.threads, 8);
  EXPECT_NEAR(*rows[5].speedup, 3.2, 1e-9);
  EXPECT_THAT(to_text(timing_tables(rows)), HasSubstr("projection"));
  EXPECT_THAT(to_json({rows, {}}, this_machine()), HasSubstr("\"projected\": true"));
  EXPECT_THAT(plot(rows, this_machine()), HasSubstr("stroke-dasharray"));
}

TEST(Formats, KeepTextAsText) {
  Rows rows = {timed("gmp-montgomery", 1, 800), timed("red64", 1, 400), timed("red128", 1, 1)};
  rows[1].spec.recipe.external = "<b>&|\x1b\xff";
  rows[2].timing.reset();
  rows[2].skipped = "=SUM(1,\"2\")\nnext";
  compare(rows);
  const Report report{rows, timing_tables(rows)};
  const Machine machine = this_machine();
  EXPECT_THAT(render(report, machine, Format::csv), HasSubstr(R"(,"'=SUM(1,""2"") next",)"));
  EXPECT_THAT(render(report, machine, Format::markdown), HasSubstr(R"(\<b\>\&\|?? |)"));
  EXPECT_THAT(render(report, machine, Format::json), HasSubstr(R"(=SUM(1,\"2\")\nnext)"));
  EXPECT_THAT(render(report, machine, Format::table), Not(HasSubstr("\x1b")));
  EXPECT_THAT(plot(rows, machine), HasSubstr("&lt;b&gt;&amp;|??"));
  EXPECT_EQ(printable("\xc3\xa9 \xc0\xaf \xed\xa0\x80"), "\xc3\xa9 ?? ???");
}

}  // namespace
}  // namespace pmns::bench
