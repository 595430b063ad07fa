// Typing equations, and the controls that go with them, in the real window.

#include <gmock/gmock.h>

#include <cmath>

#include "base/file.hpp"
#include "plots/lanes.hpp"
#include "plots/provenance.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

TEST(NewEquation, TypedLinesRaceAndAHalfTypedOneDisturbsNothing) {
  Driver driver("spiral");
  driver.command("New equation");
  driver.fill("Equation 1/Text", "S' = -b*S*I");
  EXPECT_EQ(driver.frame().scene->parameters.size(), 2U);
  driver.fill("Equation 2/Text", "I' = b*S*I");
  EXPECT_EQ(driver.frame().scene->parameters.size(), 1U);
  ASSERT_EQ(driver.frame().scene->variables.size(), 2U);
  EXPECT_TRUE(driver.ws().run.playing());

  const std::string text = driver.frame().setup.document.text();
  driver.fill("Equation 2/Text", "I' = b", false);
  driver.type("*(");
  driver.keys("Return");
  EXPECT_EQ(driver.frame().setup.document.text(), text);

  driver.click(driver.place({0.5, 1.5, 0}));
  EXPECT_EQ(driver.frame().lanes[0].markers.size(), 2U);
}

TEST(Experiments, ALaneGetsItsOwnParameterAndPrecision) {
  Driver driver("predator-prey");
  driver.click("Single precision");
  driver.click("Parameters for this lane");
  driver.click("births");
  driver.slide("This lane's births", 1);
  const sim::Frame& frame = driver.frame();
  EXPECT_EQ(frame.lanes[0].settings.precision, scene::Precision::single);
  EXPECT_NEAR(frame.lanes[0].model->scene().parameters[0].value, 2, 0.05);
  EXPECT_EQ(frame.lanes[1].model->scene().parameters[0].value, 1);

  driver.command("Reverse time");
  EXPECT_TRUE(driver.shows("has a rate"));
}

TEST(Experiments, ALaneWithItsOwnParameterSaysSo) {
  Driver driver("spiral");
  driver.click("Parameters for this lane");
  driver.click("k");
  driver.fill("This lane's k value", "4");
  EXPECT_EQ(plots::lane_name(driver.frame(), 0), "Forward Euler, k = 4");
  EXPECT_THAT(plots::settings_text(driver.frame()), testing::HasSubstr("k = 4 and 1"));
}

TEST(NewEquation, APlotFollowsARenamedUnknownAndKeepsItFromGoing) {
  Driver driver("spiral");
  driver.command("New equation");
  driver.fill("Equation 1/Text", "y' = -y");
  driver.fill("Equation 2/Text", "q'' = -q");
  for (int twice = 0; twice < 2; ++twice) {
    driver.command("New plot...");
    driver.fill("Plot/Expression", "q'");
  }
  ASSERT_EQ(driver.frame().scene->plots.size(), 2U);
  EXPECT_EQ(driver.frame().scene->plots[1].name, "q' (2)");

  driver.fill("Equation 2/Text", "w'' = -w");
  EXPECT_THAT(driver.frame().scene->plots[0].expressions, testing::ElementsAre("w'"));
  driver.click("Equation 2/Remove");
  EXPECT_TRUE(driver.shows("That equation stays"));
  EXPECT_TRUE(driver.has("Equation 2/Remove"));
}

TEST(NewPlot, UndoAndRedoKeepItsPane) {
  Driver driver("spiral");
  const std::vector<std::string> before = driver.ws().viewer.view.plots;
  driver.command("New plot...");
  driver.fill("Plot/Expression", "kinetic");
  const std::vector<std::string> after = driver.ws().viewer.view.plots;
  EXPECT_THAT(after, testing::Contains("kinetic"));
  driver.keys("ctrl+z");
  EXPECT_EQ(driver.ws().viewer.view.plots, before);
  driver.command("Redo");
  EXPECT_EQ(driver.ws().viewer.view.plots, after);
}

TEST(Drafts, UnfinishedEquationsOutliveASaveAndAreAskedAbout) {
  const WorkingFolder folder;
  Driver driver(folder.write("mine.toml", "[[particle]]\n"));
  driver.command("Equations");
  driver.fill("Equation 1/Text", "q' = -k*");
  driver.keys("ctrl+s");
  EXPECT_TRUE(driver.shows("but without the equations"));
  driver.keys("ctrl+q");
  driver.click("Go back");
  EXPECT_FALSE(driver.ws().files.closed());
  driver.fill("Equation 1/Text", "q' = -k*q");
  EXPECT_EQ(driver.frame().scene->variables.size(), 1U);
}

TEST(Drafts, EscapeOnAMenuLeavesTheSidePanelOpen) {
  Driver driver("spiral");
  driver.command("Equations");
  driver.click("File");
  driver.keys("Escape");
  EXPECT_TRUE(driver.has("Equation 1/Text"));
}

}  // namespace
}  // namespace phasebox::test
