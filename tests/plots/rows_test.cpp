#include <gtest/gtest.h>

#include "output/chart_files.hpp"
#include "plots/charts.hpp"

namespace phasebox::plots {
namespace {

TEST(SpaceTime, HasItsNumbersAsCsv) {
  const sim::Frame frame = run_text(R"(simulation = {methods = ["euler"], dt = 0.5}
    variable = [{name = "u", count = 2, value = "i + 0.1", place = "3*i", rate = "-u[i]"}])",
                                    1);
  EXPECT_EQ(output::chart_csv(run_chart("space-time", frame).value()),
            "t (s),place,u\n0,0,0.1\n0,3,1.1\n0.5,0,0.05\n0.5,3,0.55\n1,0,0.025\n1,3,0.275\n");
}

}  // namespace
}  // namespace phasebox::plots
