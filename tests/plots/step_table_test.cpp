#include "plots/step_table.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/csv.hpp"
#include "plots/charts.hpp"
#include "plots/provenance.hpp"

namespace phasebox::plots {
namespace {

const std::string halving = R"(
title = "Decay"
parameters.k = 1
simulation = { dt = 0.5, methods = ["euler"] }
variable = [{ name = "y", value = 1, rate = "-k*y" }])";

TEST(StepTable, ListsEachStepBesideTheTruth) {
  const sim::Frame frame = run_text(halving, 1, {.reference = true});
  const StepTable table(frame, 0, 0);
  EXPECT_THAT(table.headings(), testing::ElementsAre("n", "t", "y", "y′", "true y", "error"));
  ASSERT_EQ(table.size(), 3U);
  EXPECT_THAT(table.row(2), testing::Pointwise(testing::DoubleNear(1e-11),
                                               {2.0, 1.0, 0.25, -0.25, std::exp(-1), 0.25 - std::exp(-1)}));
  EXPECT_THAT(table.text(true), testing::HasSubstr("\n1\t0,5\t0,5\t-0,5\t0,60653"));
}

TEST(StepTable, KeepsTheFirstStepsOfALongRun) {
  const sim::Frame frame = run_text(oscillator("simulation = { dt = 0.001, methods = ['euler'] }"), 40);
  const StepTable table(frame, 0, 0);
  EXPECT_LT(table.size(), 40'000U);
  for (std::size_t n = 0; n <= 20; ++n) EXPECT_EQ(table.row(n)[0], n);
  EXPECT_NEAR(table.row(20).back(), 0.5 * std::pow(1 + 1e-6, 20), 1e-14);
}

TEST(Exports, CarryTheTitleTheStepAndTheParameters) {
  const output::Chart chart = with_provenance({.title = "Error"}, run_text(halving, 0));
  EXPECT_EQ(chart.title, "Decay: Error");
  EXPECT_EQ(chart.caption, "h = 0.5 s, k = 1");
}

TEST(Exports, DecimalCommasLeaveTextAlone) {
  EXPECT_EQ(base::with_decimal_commas("lane,bob.x\n\"a, \"\"b\"\" 0.5\",-1.5e-07\n"),
            "lane;bob.x\n\"a, \"\"b\"\" 0.5\";-1,5e-07\n");
}

}  // namespace
}  // namespace phasebox::plots
