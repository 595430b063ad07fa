// Ways in which work, or the user's patience, could be lost.

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "ui/editor/recovery.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

TEST(Recovered, WorkAsksBeforeItReplacesANewerFile) {
  for (const bool changed : {false, true}) {
    const WorkingFolder folder;
    const std::filesystem::path file = base::to_path(folder.write("mine.toml", "[[particle]]\n"));
    ui::Recovery(folder.path()).keep({"[[particle]]\nmass = 2\n", file, ui::fingerprint_of(file)});
    if (changed) folder.write("mine.toml", "[[particle]]\nmass = 3\n");

    Driver driver("spiral", {.folder = folder.path()});
    driver.click("Recover");
    driver.keys("ctrl+s");
    EXPECT_EQ(driver.has("Replace"), changed);
    EXPECT_THAT(base::read_file(folder.file("mine.toml")),
                testing::HasSubstr(changed ? "mass = 3" : "mass = 2"));
  }
}

TEST(Opening, ASceneThatPausesAtZeroWaits) {
  const WorkingFolder folder;
  const std::string file = folder.write("waits.toml", "[[particle]]\n[view]\npause_at = 0\n");
  Driver driver(file, {.playing = true});
  EXPECT_FALSE(driver.ws().run.playing());
  driver.drop(file);
  EXPECT_FALSE(driver.ws().run.playing());
  EXPECT_EQ(driver.frame().clock, 0);
  driver.play_until(0.1);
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

TEST(Typing, ASlidersNumberReplacesTheLastOneTyped) {
  Driver driver("spiral");
  for (const char* text : {"1", "2"}) {
    driver.click("dt value");
    driver.type(text);
    driver.keys("Return");
  }
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 2);
}

TEST(Typing, ASlidersMenuHandsTheKeyboardToItsNumber) {
  Driver driver("spiral");
  driver.move(driver.find("dt").center());
  driver.press(3);
  driver.release(3);
  driver.click("Type a value");
  driver.type("0.25");
  driver.keys("Return");
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 0.25);
}

TEST(SlideEditor, DoneKeepsASliderThatWasMovedMeanwhile) {
  Driver driver("spiral");

  driver.command("Add slide");

  driver.fill("Stiffness k value", "3");

  driver.click("Slide/Done");
  EXPECT_EQ(driver.ws().editor.scene().slides.at(0).parameters.at("k"), 3);
}

}  // namespace
}  // namespace phasebox::test
