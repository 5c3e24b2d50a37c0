#include "bench/projection.hpp"

#include <gmock/gmock.h>

#include "bench/compare.hpp"
#include "bench/studies/studies.hpp"
#include "tests/bench/made_up.hpp"

namespace pmns::bench {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Row piece(Piece which, int threads, double ns) {
  Row row = timed("red64", threads, ns);
  row.spec.piece = which;
  row.timing = {ns, ns, ns};
  return row;
}

// A share is 400 + 8000 / k, and the bare exchange takes 500.
Rows evidence(double two_cores) {
  Rows rows = {timed("gmp-montgomery", 1, 11600), timed("spectral", 1, 1000),
               timed("toeplitz", 1, 3000),        timed("red64", 1, 8400),
               timed("red64", 2, two_cores),      piece(Piece::exchange, 2, 500)};
  for (const int k : {2, 4, 6, 8, 16}) rows.push_back(piece(Piece::share, k, 400 + 8000.0 / k));
  return rows;
}

Row on_eight(Rows rows, const std::string& method = "red64", Op op = Op::mul) {
  add_projections(rows);
  const Row* row = find_row(rows, timed(method, 8, 1, op).spec, true);
  return row != nullptr ? *row : throw std::runtime_error("no projection");
}

TEST(Projection, AddsAGrowingExchangeToAShare) {
  const Row row = on_eight(evidence(4800));
  EXPECT_DOUBLE_EQ(row.timing->least, 1400 + 3 * 500);
  EXPECT_DOUBLE_EQ(*row.speedup, 4);
  const Projection& model = *row.projection;
  EXPECT_DOUBLE_EQ(model.ns.low, 1400 + 400);
  EXPECT_DOUBLE_EQ(model.ns.high, 1400 + 7 * 500);
  EXPECT_DOUBLE_EQ(row.speedup_range->low, 11600.0 / 4900);
  EXPECT_DOUBLE_EQ(*model.base_model_ns, 4900);
  EXPECT_DOUBLE_EQ(model.serial, 400);
  EXPECT_DOUBLE_EQ(model.parallel, 8000);
  EXPECT_DOUBLE_EQ(model.exchange, 500);
}

TEST(Projection, ASlowPairOfCoresWidensTheIntervalAndLeavesTheEstimate) {
  const Row row = on_eight(evidence(5400));
  EXPECT_DOUBLE_EQ(row.timing->least, 2900);
  EXPECT_DOUBLE_EQ(row.projection->ns.low, 1400 + 500);
  EXPECT_DOUBLE_EQ(row.projection->ns.high, 1400 + 7 * 1000);
}

TEST(Projection, ExtendsTheMostCoresThatWereMeasured) {
  Rows rows = evidence(4800);
  rows.insert(rows.end(),
              {timed("red64", 4, 3000), piece(Piece::exchange, 4, 600), timed("red64", 8, 1e5)});
  rows.back().oversubscribed = true;
  const Row row = on_eight(rows);
  EXPECT_DOUBLE_EQ(row.timing->least, 1400 + 600 * 1.5);
  EXPECT_DOUBLE_EQ(row.projection->ns.high, 1400 + 600 * 7.0 / 3);
}

TEST(Projection, IsNotRankedWithinItsInterval) {
  const Row row = on_eight(evidence(4800));
  EXPECT_THAT(row.too_close, testing::IsSupersetOf({"toeplitz", "red64 x2", "red64 x16"}));
  EXPECT_THAT(row.too_close, Not(Contains("spectral")));
  Rows rows = evidence(4800);
  add_projections(rows);
  EXPECT_EQ(noise_warning(rows), "");
}

TEST(Projection, OfABatchIsAgainstTheBaselinesProjection) {
  const Op op = Op::mul_batch;
  const Rows rows = {timed("gmp-montgomery", 1, 8000, op), timed("gmp-montgomery", 2, 4000, op),
                     timed("twin", 1, 800, op), timed("twin", 2, 440, op)};
  const Row row = on_eight(rows, "twin", op);
  EXPECT_DOUBLE_EQ(row.timing->least, (800 + 3 * 80) / 8.0);
  EXPECT_DOUBLE_EQ(*row.speedup, 1000.0 / 130);
  EXPECT_LT(row.speedup_range->low, 1000 / ((800 + 7 * 80) / 8.0));
  EXPECT_GT(row.speedup_range->high, 1000 / ((800 + 80) / 8.0));
}

TEST(Projection, SaysWhyThereIsNone) {
  Rows rows = {timed("spectral", 1, 1000), timed("spectral", 2, 1000), timed("red64", 2, 5000),
               timed("toeplitz", 2, 5000)};
  rows[1].setup->threads = 1;
  rows[3].oversubscribed = true;
  add_projections(rows);
  ASSERT_EQ(rows.size(), 7);
  EXPECT_THAT(rows[2].skipped, HasSubstr("stayed on one thread"));
  EXPECT_THAT(rows[4].skipped, HasSubstr("a row that it needs"));
  EXPECT_THAT(rows[6].skipped, HasSubstr("not timed on two cores"));
}

TEST(Projection, HasItsLabelAndIntervalEverywhereAlsoOnceSaved) {
  const Machine machine = this_machine();
  Report report{evidence(4800)};
  add_projections(report.rows);
  report.tables = lay_out(report, machine);
  const auto as = [&](Format format) { return render(report, machine, format); };
  for (const Format format : {Format::table, Format::markdown, Format::latex}) {
    EXPECT_THAT(as(format), testing::AllOf(HasSubstr("Projections, not measurements"),
                                           HasSubstr("1800-4900"), HasSubstr("2.37-6.44")));
  }
  EXPECT_THAT(as(Format::json), HasSubstr("\"ns_high\": 4900.0"));
  EXPECT_THAT(as(Format::json), HasSubstr("\"projected\": true"));
  EXPECT_THAT(as(Format::csv), HasSubstr(",1800.0,4900.0,2.3673,6.4444,"));
  const std::string svg = plot(report.rows, machine)[0].svg;
  EXPECT_THAT(svg,
              testing::AllOf(HasSubstr("stroke-dasharray"), HasSubstr("projection's interval")));

  const Saved saved = as_saved(report, machine);
  EXPECT_EQ(to_text(lay_out(saved.report, saved.machine)), to_text(report.tables));
  EXPECT_EQ(to_json(saved.report, saved.machine), as(Format::json));
}

}  // namespace
}  // namespace pmns::bench
