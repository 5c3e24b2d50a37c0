// What is derived from rows, on made-up times.
#include <gmock/gmock.h>
#include <malloc.h>

#include <set>

#include "bench/compare.hpp"
#include "bench/memory.hpp"
#include "bench/report/views.hpp"
#include "bench/studies/studies.hpp"
#include "bench/timer.hpp"
#include "tests/bench/made_up.hpp"

namespace pmns::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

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
  EXPECT_THAT(plot(rows, this_machine())[0].svg, HasSubstr("auto (PMNS: spectral)"));
  EXPECT_THAT(plot(rows, this_machine())[0].svg, HasSubstr("field (integer: twin)"));

  rows[1].setup->arithmetic = "lanes";
  EXPECT_THAT(as(Format::markdown), HasSubstr("| auto = lanes | integer |"));
  EXPECT_THAT(as(Format::json), Not(HasSubstr("\"pmns\": true")));
}

TEST(Formats, LatexEscapesEveryActiveCharacter) {
  const std::string latex =
      to_latex({{.title = "50% of x_1",
                 .headings = {"<name", "ns"},
                 .lines = {{{"[\\end{table}$&#^~", "1"}, "a--b \xc3\xa9"}, {{"*<|>"}}},
                 .code = {"pmns --modulus 'a b'"}}});
  EXPECT_THAT(latex, HasSubstr(R"(\caption{50\% of x\_1})"));
  EXPECT_THAT(latex, HasSubstr(R"(\begin{tabular}{lr})"));
  EXPECT_THAT(latex,
              HasSubstr(R"({[}\textbackslash{}end\{table\}\$\&\#\textasciicircum{}$\sim$ & 1 \\)"));
  EXPECT_THAT(latex, HasSubstr(R"({*}\textless{}\textbar{}\textgreater{} &  \\)"));
  EXPECT_THAT(latex, HasSubstr("a-{}-b {[}U+00E9]"));
  EXPECT_THAT(latex, HasSubstr(R"(pmns -{}-modulus \textquotesingle{}a b)"));
  EXPECT_THAT(to_latex({{"Table 3", {"n"}, std::vector<Table::Line>(60, {{"1"}})}}),
              HasSubstr("{Rerun of Table 3 (continued)}"));
}

// The shapes of the markers of one colour.
std::set<std::string> markers(const std::string& svg, const std::string& colour) {
  std::set<std::string> shapes;
  const std::string end = "\" fill=\"" + colour;
  for (auto at = svg.find(end); at != std::string::npos; at = svg.find(end, at + 1)) {
    const auto start = svg.rfind('"', at - 1);
    shapes.insert(svg.substr(start, at - start));
  }
  return shapes;
}

TEST(Plot, HidesAndRepeatsNothing) {
  Rows rows = {timed("gmp-montgomery", 1, 800),
               timed("openssl", 1, 400),
               timed("red64", 1, 400),
               timed("red64", 2, 250),
               timed("auto", 1, 400),
               timed("auto", 2, 250),
               timed("gmp-montgomery", 1, 800, Op::mul_batch),
               timed("gmp-montgomery", 2, 400, Op::mul_batch),
               timed("auto", 1, 400, Op::mul_batch),
               timed("auto", 2, 200, Op::mul_batch)};
  for (Row& row : rows) {
    if (row.setup) row.setup->method = row.setup->arithmetic = "red64";
  }
  compare(rows);
  const std::vector<Picture> pictures = plot(rows, this_machine());
  ASSERT_EQ(pictures.size(), 2U);
  EXPECT_EQ(pictures[1].name, "mul-batch-cores");
  EXPECT_THAT(plot(rows, this_machine(), false)[0].svg, Not(HasSubstr("(latency)")));
  const std::string &latency = pictures[0].svg, &throughput = pictures[1].svg;
  EXPECT_THAT(latency, HasSubstr("(latency)"));
  EXPECT_THAT(latency, HasSubstr("auto picks red64 at 1024 bits"));
  EXPECT_THAT(latency, Not(HasSubstr("auto (")));
  EXPECT_THAT(latency, HasSubstr("cores (log scale)"));
  EXPECT_THAT(latency, HasSubstr("openssl (baseline)"));
  EXPECT_THAT(markers(latency, "#555555"), testing::IsEmpty());
  EXPECT_THAT(throughput, HasSubstr("million items a second (log scale)"));
  EXPECT_THAT(markers(throughput, "#009E73"), testing::SizeIs(1));
  EXPECT_EQ(markers(throughput, "#009E73"), markers(latency, "#009E73"));
}

TEST(Plot, KeepsTheFastestOfEachKindAndNamesTheRest) {
  Rows rows = {timed("gmp-montgomery", 1, 800), timed("openssl", 1, 90), timed("flint", 1, 900),
               timed("twin", 1, 300), timed("limbs", 1, 900)};
  for (const char* method : {"residue", "spectral", "red64", "red128"})
    rows.push_back(timed(method, 1, 20.0 * static_cast<double>(rows.size())));
  compare(rows);
  const std::string svg = plot(rows, this_machine())[0].svg;
  for (const char* kept :
       {">gmp-montgomery (", ">openssl (", ">twin (", ">residue (", ">spectral ("})
    EXPECT_THAT(svg, HasSubstr(kept));
  for (const std::string left : {"flint", "limbs", "red64", "red128"})
    EXPECT_THAT(svg, testing::AllOf(HasSubstr(left), Not(HasSubstr(">" + left + " ("))));
}

TEST(Formats, LatexHasLabelsATableByCoresAndNoRowTwice) {
  Rows rows = {timed("gmp-montgomery", 1, 800), timed("red64", 1, 400),
               timed("red64", 2, 200),          timed("auto", 1, 400),
               timed("spectral", 1, 100),       timed("spectral", 2, 100)};
  rows[3].setup = rows[1].setup;
  rows[5].setup = rows[4].setup;
  rows[2].timing->median = 320;
  compare(rows);
  EXPECT_THAT(steadiness_warning(rows), HasSubstr("4.00 at best, and 2.50 at the median"));
  std::vector<Table> tables = timing_tables(rows);
  tables.push_back(tables.back());
  const std::string latex = to_latex(tables);
  EXPECT_THAT(latex, testing::AllOf(
                         HasSubstr("\\label{tab:mul-1024-bits-by-cores}"), HasSubstr("by-cores:2}"),
                         HasSubstr("red64 & 2.00 & 4.00 (2.50)!"), HasSubstr("spectral & 8.00 & ="),
                         Not(HasSubstr("auto")), Not(HasSubstr("1 of 2"))));
  rows[2].timing->median = 210;
  EXPECT_EQ(steadiness_warning(rows), "");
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
  EXPECT_THAT(plot(rows, machine)[0].svg, HasSubstr("&lt;b&gt;&amp;|??"));
  EXPECT_EQ(printable("\xc3\xa9 \xc0\xaf \xed\xa0\x80"), "\xc3\xa9 ?? ???");
}

}  // namespace
}  // namespace pmns::bench
