// Typing equations, and the controls that go with them, in the real window.

#include <gtest/gtest.h>

#include <cmath>

#include "window/driver.hpp"

namespace phasebox::test {
namespace {

TEST(NewEquation, TypedLinesRaceAndAHalfTypedOneDisturbsNothing) {
  Driver driver("spiral");
  driver.command("New equation");
  driver.fill("Equation 1/Text", "S' = -b*S*I");
  driver.fill("Equation 2/Text", "I' = b*S*I");
  EXPECT_TRUE(driver.frame().scene->variables.empty());
  EXPECT_FALSE(driver.has("Make I a slider"));
  driver.click("Make b a slider");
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

}  // namespace
}  // namespace phasebox::test
