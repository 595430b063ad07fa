// Reading numbers off the window: one step, the table of steps, a landing, and what an export will hold.

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "ui/stage/landing.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

TEST(Reading, TheInspectorGoesToTheStepAndComesBack) {
  Driver w("spiral");
  const scene::View before = w.ws().viewer.view;
  w.keys("i");
  w.until([&] { return w.shows("1 of 3: The start"); });
  w.keys("Down Down");
  EXPECT_TRUE(w.shows("= (1, 0, 0, 1) + 0.1 · (0, 1, −1, 0)"));
  EXPECT_EQ(w.ws().viewer.close_up, 0U);
  // Euler's first step goes from (1, 0) to (1, 0.1).
  EXPECT_GT(glm::distance(w.place({1, 0, 0}), w.place({1, 0.1, 0})), 250);
  EXPECT_TRUE(w.find("Scene").contains(w.place({1, 0.1, 0})));
  w.keys("Escape");
  EXPECT_EQ(w.ws().viewer.view, before);
  EXPECT_FALSE(w.ws().viewer.close_up);
}

TEST(Reading, TheStepsCanBeCopiedAndExportsArePreviewed) {
  const WorkingFolder folder;
  Driver w("spiral");
  w.ws().viewer.show_plot("steps");
  w.play_until(0.2);
  w.until([&] { return w.has("Step 2: 0.990000"); });
  w.click("Copy");
  EXPECT_THAT(ImGui::GetClipboardText(),
              testing::StartsWith(
                  "n\tt\tx\tvx\ttrue x\terror\tenergy\n0\t0\t1\t0\t1\t0\t1\n1\t0.1\t1\t-0.1\t0.99500"));

  w.keys("ctrl+e");
  EXPECT_TRUE(w.shows("Preview of the scene"));
  w.click("Decimal commas");
  w.move(w.find("Export/Ledger").center());
  EXPECT_TRUE(w.has("Preview of Ledger"));
  w.click("Export/Ledger");
  w.fill("Files/Name", "ledger.csv");
  EXPECT_THAT(base::read_file(folder.file("ledger.csv")),
              testing::AllOf(testing::StartsWith("\xEF\xBB\xBFlane;"), testing::HasSubstr(";0,1;")));
}

TEST(Reading, ALandingShowsItsTrialsAndItsThreshold) {
  const ScratchFolder folder;
  Driver w(folder.write("wall.toml", R"(
simulation = { dt = 1, methods = ["euler"] }
particle = [{ name = "ball", position = [976, 0], velocity = [20, 0] }]
caution = [{ name = "wall", expr = "1000 - ball.x", threshold = 2, do = ["ball.vx = -ball.vx"] }])"));
  EXPECT_FALSE(w.has("Landing on wall"));
  w.play_until(2);
  EXPECT_TRUE(w.has("Landing on wall"));
  // From 996 the trials reach 1016 and 1006, and the third lands at 1001.
  const ui::Landing landing = ui::latest_landing(w.frame(), 0).value();
  ASSERT_EQ(landing.trials.size(), 2U);
  EXPECT_EQ(
      std::tuple(landing.trials[0].overshoot, landing.trials[1].overshoot, landing.landed, landing.threshold),
      std::tuple(16, 6, 1, 2));
}

}  // namespace
}  // namespace phasebox::test
