#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

TEST(SlideShow, TimesCountFromTheScenesStart) {
  const ScratchFolder folder;
  Headless window(folder.write("early.toml", R"(
    simulation.start = -2
    variable = [{ name = "y", rate = "1" }]
    slide = [{ answer = "Yes", ask_at = -1, pause_at = 0 }, { answer = "No", pause_at = -2 }])"));
  const std::optional<double>& pause = window.ws().viewer.view.pause_at;
  window.perform("Next slide");
  EXPECT_EQ(pause, -1);
  window.perform("Next slide");
  EXPECT_EQ(pause, 0);
  window.perform("Next slide");
  EXPECT_EQ(pause, std::nullopt);
  EXPECT_FALSE(window.ws().run.playing());
}

}  // namespace
}  // namespace phasebox::ui
