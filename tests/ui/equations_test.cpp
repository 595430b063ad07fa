#include <gmock/gmock.h>

#include <cmath>

#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

TEST(Equations, AnInitialValueProblemIsTypedAsItsBookHasIt) {
  Headless window("spiral");
  window.perform("New equation");
  window.fill("Equation 1/Text", "dy/dt = y/t + 1");
  EXPECT_LT(window.ws().viewer.view.width.value(), 100);  // Though the rate is infinite at t = 0.
  window.fill("Equation 2/Text", "y(30) = 60");
  window.fill("From", "30");
  EXPECT_EQ(window.ws().viewer.view.pause_at, 50);
  window.run_until(40);
  EXPECT_NEAR(window.frame().lanes[0].variables.at(0), 40 * (2 + std::log(40.0 / 30)), 1e-4);
}

TEST(Equations, TypingGoesOnAfterALineThatOnlySetsSomething) {
  Headless window("spiral");
  window.perform("New equation");
  window.fill("Equation 1/Text", "x'' = -k x");
  for (const char* line : {"x(0) = 2", "x'(0) = 0", "k = 3"}) {
    window.fill("Equation 2/Text", line);
    window.draw(4);
    EXPECT_TRUE(ImGui::GetIO().WantTextInput) << line;
    EXPECT_EQ(window.find("Equation 3/Text"), nullptr) << line;
  }
}

}  // namespace
}  // namespace phasebox::ui
