// Seeded random input must never crash, hang or confuse the window. For the long run:
//   PHASEBOX_RANDOM_SECONDS=600 PHASEBOX_RANDOM_SEED=7 window_tests --gtest_filter='RandomInput.*'

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <random>

#include "base/number.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "window/driver.hpp"

namespace phasebox::test {
namespace {

constexpr std::array chords{
    "space",    "Right",  "Left",        "r",          "shift+r", "f",           "o",
    "g",        "v",      "p",           "s",          "w",       "n",           "c",
    "l",        "e",      "i",           "j",          "1",       "3",           "Tab",
    "Return",   "Escape", "Down",        "Up",         "Delete",  "bracketleft", "bracketright",
    "period",   "comma",  "ctrl+z",      "ctrl+y",     "ctrl+d",  "ctrl+a",      "ctrl+t",
    "F5",       "Next",   "ctrl+equal",  "ctrl+minus", "ctrl+0",  "Prior",       "shift+c",
    "question", "alt+v",  "shift+period"};
constexpr std::array texts{"0",     "-1",     "0,5",      "1e-9",   "1e300", "nan",  "1/0",
                           "t - 1", "bob.x*", "sqrt(-1)", "%s%n##", "\"",    "x = 1"};

double from_environment(const char* name, double otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? base::parse_number(text).value_or(otherwise) : otherwise;
}

class Monkey {
 public:
  Monkey(Driver& window, std::uint32_t seed, bool verbose)
      : window_(window), random_(seed), verbose_(verbose) {}

  void act() {
    // The browser reaches the whole disk, so it is only ever given a name in the scratch folder.
    if (window_.has("Files/Name")) {
      window_.fill("Files/Name", "/proc/self/cwd/file" + std::to_string(++files_));
      if (window_.has("Files/Name")) window_.keys("Escape");
      return;
    }
    const std::size_t roll = below(100);
    if (ImGui::GetIO().WantTextInput && roll < 70) {
      window_.type(noted(texts.at(below(texts.size()))));
      window_.keys("Return");
    } else if (roll < 45) {
      window_.click(control());
    } else if (roll < 52) {
      window_.drag(control(), anywhere());
    } else if (roll < 64) {
      window_.drag(in_scene(), in_scene(), roll < 61 ? 1 : 3);
    } else if (roll < 68) {
      window_.move(anywhere());
      window_.wheel(below(2) == 0 ? 3 : -3);
    } else if (roll < 96) {
      window_.keys(noted(chords.at(below(chords.size()))));
    } else {
      const std::vector<std::string> names = sim::builtin_scene_names();
      const std::string& name = names[below(names.size())];
      if (!name.starts_with("big-")) window_.ws().files.open(noted(name));
    }
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string noted(std::string what) const {
    if (verbose_) std::cout << what.substr(0, 60) << '\n' << std::flush;
    return what;
  }

  glm::vec2 within(ui::Rect area) {
    const auto x = static_cast<float>(below(1000));
    return area.min + area.size() * glm::vec2(x, below(1000)) / 1000.0F;
  }

  glm::vec2 anywhere() { return within({{0, 0}, ui::vec(ImGui::GetIO().DisplaySize)}); }
  glm::vec2 in_scene() { return within(window_.ws().viewer.cameras.front().area()); }

  /// While a menu or a dialog is open, mostly one of its controls.
  glm::vec2 control() {
    const ui::Landmarks& all = window_.window().context().landmarks;
    const ImGuiWindow* popup =
        GImGui->OpenPopupStack.empty() ? nullptr : GImGui->OpenPopupStack.back().Window;
    for (int tries = 0; tries < 40; ++tries) {
      const auto& [name, where] = *std::next(all.begin(), static_cast<std::ptrdiff_t>(below(all.size())));
      const glm::vec2 at = within(where.area);
      if (!where.clip.contains(at) || (popup != nullptr && !popup->Rect().Contains(ui::im(at)))) continue;
      noted(name);
      return at;
    }
    return anywhere();
  }

  Driver& window_;
  std::mt19937 random_;
  bool verbose_;
  int files_ = 0;
};

TEST(RandomInput, LeavesAWindowThatStillWorks) {
  const std::chrono::duration<double> length(from_environment("PHASEBOX_RANDOM_SECONDS", 0));
  const ScratchFolder folder;
  const std::filesystem::path started_in = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  Driver window("spiral", {.folder = folder.path(), .waits_for_run = false});
  Monkey monkey(window, static_cast<std::uint32_t>(from_environment("PHASEBOX_RANDOM_SEED", 1)),
                length.count() > 0);
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < 150 || std::chrono::steady_clock::now() - start < length; ++done) {
    monkey.act();
    if (done % 10 == 0) window.window().present();
    // Left to grow, a run would soon spend the time on steps and not on input.
    if (window.frame().lanes.front().counts.steps > 200'000) window.ws().run.runner().reset();
    ASSERT_EQ(GImGui->ErrorCountCurrentFrame, 0);
  }

  window.keys("Escape Escape Escape Escape");
  window.ws().files.open("spiral");
  window.settle();
  if (window.has("Leave it")) window.click("Leave it");
  if (window.has("Don't save")) window.click("Don't save");
  window.ws().run.play(false);
  window.until([&] {
    return !window.frame().heading_for &&
           window.frame().scene->title == sim::open_builtin("spiral").scene().title;
  });
  window.keys("r Right");
  window.ws().run.runner().wait();
  window.settle();
  EXPECT_NEAR(window.frame().lanes.at(0).energy.total, 1.01, 1e-12);
  std::filesystem::current_path(started_in);
}

}  // namespace
}  // namespace phasebox::test
