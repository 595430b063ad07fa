// Giving a lesson, making one, and taking the results home, in the real window.

#include <gmock/gmock.h>

#include <algorithm>

#include "base/file.hpp"
#include "sim/open.hpp"
#include "window/desktop.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Lecture, AClickerRunsALessonFromTheGallery) {
  Driver driver("spiral");
  driver.keys("ctrl+g");
  driver.type("euler on a circle");
  driver.keys("Return F5 Next Next");
  EXPECT_TRUE(driver.ws().viewer.presenting);
  EXPECT_TRUE(driver.shows("Where does the first step end"));
  EXPECT_FALSE(driver.shows("Pythagoras"));
  EXPECT_FALSE(driver.has("dt"));
  EXPECT_EQ(driver.frame().clock, 0);
  EXPECT_EQ(driver.frame().lanes[0].settings.dt, 0.5);

  driver.keys("Next");
  EXPECT_TRUE(driver.shows("Pythagoras"));
  EXPECT_TRUE(driver.ws().run.playing());
  driver.keys("Next");
  EXPECT_TRUE(driver.has("dt"));
  driver.keys("Prior Escape");
  EXPECT_TRUE(driver.shows("One step of Euler"));
  EXPECT_FALSE(driver.ws().viewer.presenting);
}

TEST(Lecture, AMysteryIsKeptUntilRevealed) {
  const WorkingFolder folder;
  Driver driver(folder.write("homework.toml", R"(
    lane = [{ method = "yoshida4", mystery = true }]
    particle = [{ position = [1, 0] }]
    spring = [{ from = "p1", to = [0, 0], stiffness = 1, rest_length = 0 }])"));
  const auto leaks = [&] {
    return driver.shows("oshida") || driver.shows("ymplectic") || driver.shows("Verlet");
  };
  driver.play_until(0.1);
  for (const char* keys : {"bracketleft", "i", "shift+i", "Escape"}) {
    driver.keys(keys);
    EXPECT_FALSE(leaks()) << keys;
  }
  for (const sim::Mark& mark : driver.frame().marks)
    EXPECT_THAT(mark.text, testing::Not(HasSubstr("oshida")));
  for (const char* table : {"Trajectories", "Ledger", "Convergence"}) {
    driver.keys("ctrl+e");
    driver.click(std::string("Export/") + table);
    driver.fill("Files/Name", table);
    driver.until([&] { return !driver.has("Cancel"); });
    EXPECT_THAT(base::read_file(folder.file(table) + ".csv"), HasSubstr("\nMystery A,"));
  }
  driver.command("Reveal the methods");
  EXPECT_TRUE(leaks());
}

TEST(Lecture, RewindingDoesNotGiveAMysteryAway) {
  Driver driver("spiral");
  driver.keys("Right Right");
  driver.command("Hide this method");
  driver.click("Mystery/Hide");
  driver.keys("Left Left Left");
  EXPECT_TRUE(driver.frame().lanes[0].settings.mystery);
}

TEST(Lecture, WordsStillBeingTypedAreSavedAndAskedAbout) {
  const WorkingFolder folder;
  const std::string path = folder.write("talk.toml", "[[particle]]\n");
  Driver driver(path);
  driver.command("Add slide");
  driver.type("Opening");
  driver.keys("ctrl+s");
  EXPECT_THAT(base::read_file(path), HasSubstr("title = \"Opening\""));

  driver.fill("Slide/Answer", "Unsaved", false);
  driver.keys("ctrl+q");
  EXPECT_FALSE(driver.ws().files.closed());
  EXPECT_TRUE(driver.has("Don't save"));
}

TEST(Lecture, ACoveredPanelComesToTheFront) {
  Driver driver("spiral");
  driver.keys("shift+c m");
  EXPECT_FALSE(driver.has("New caution"));
  driver.keys("shift+c");
  EXPECT_TRUE(driver.has("New caution"));
}

TEST(Lecture, ASlideIsMadeOfThePresentView) {
  const WorkingFolder folder;
  Driver driver("spiral");
  driver.keys("bracketleft o");
  driver.fill("Stiffness k value", "2");
  driver.command("Add slide");
  driver.fill("Slide/Title", "100 % \"stiff\" ##1");
  driver.fill("Slide/Pause at", "0,5");
  driver.fill("Slide/Question", "Why?", false);
  driver.click("Slide/drag");
  driver.click("Slide/Done");
  driver.keys("ctrl+s");
  driver.fill("Files/Name", "lesson.toml");

  const scene::Scene scene = sim::open_scene(folder.file("lesson.toml")).scene();
  const scene::Scene original = sim::open_builtin("spiral").scene();
  const scene::Slide& slide = scene.slides.at(0);
  EXPECT_EQ(slide.title, "100 % \"stiff\" ##1");
  EXPECT_EQ(slide.question, "Why?");
  EXPECT_EQ(slide.pause_at, 0.5);
  EXPECT_EQ(slide.lanes.at(0).dt, original.lanes[0].dt / 2);
  EXPECT_EQ(slide.parameters, (scene::ParameterValues{{"drag", 0}, {"k", 2}}));
  EXPECT_EQ(slide.view.layout, scene::Layout::split);
  EXPECT_THAT(*slide.sliders, testing::Not(testing::Contains("drag")));
  EXPECT_EQ(scene.lanes, slide.lanes);  // What was set up before the first slide is the scene's too.
}

TEST(Export, TheWindowAndTheCommandLineWriteTheSameResults) {
  const WorkingFolder folder;
  Driver driver("spiral");
  // A reference that is on show lands on each frame's time, which changes its last digits.
  driver.ws().viewer.view.reference = false;
  driver.play_until(0.5);
  const auto from_window = [&](const std::string& button, const std::string& name) {
    driver.keys("ctrl+e");
    driver.click("Export/" + button);
    driver.fill("Files/Name", name);
    driver.until([&] { return !driver.has("Cancel"); });
    // A table from the window starts with the mark by which Excel knows UTF-8.
    const std::string mark = name.ends_with(".csv") ? "\xEF\xBB\xBF" : "";
    const std::string bytes = base::read_file(folder.file(name));
    EXPECT_TRUE(bytes.starts_with(mark)) << name;
    return bytes.substr(mark.size());
  };
  const auto from_command = [&](std::vector<std::string> words, const std::string& name) {
    words.insert(words.begin(), PHASEBOX_PROGRAM);
    words.insert(words.end(), {folder.file(name), "spiral", "--until", "0.5"});
    Process program(words);
    const std::string said = program.read();
    EXPECT_EQ(program.wait(), 0) << said;
    return base::read_file(folder.file(name));
  };

  const std::string ledger = from_window("Ledger", "a.csv");
  EXPECT_EQ(std::count(ledger.begin(), ledger.end(), '\n'), 1 + 3 * 6);
  EXPECT_EQ(ledger, from_command({"table", "--table", "ledger", "--out"}, "b.csv"));
  EXPECT_EQ(from_window("Error", "c.csv"), from_command({"table", "--table", "error", "--out"}, "d.csv"));
  const std::string paths = from_window("Trajectories", "e.csv");
  EXPECT_EQ(std::count(paths.begin(), paths.end(), '\n'), 1 + 3 * 6);
  EXPECT_THAT(paths, HasSubstr(",1,0.1,0,-0.1,1,0\n"));  // Euler's first step, by hand.

  EXPECT_THAT(from_window("Energy/SVG", "a.svg"), HasSubstr(">Forward Euler</text>"));
  driver.keys("ctrl+e");
  driver.fill("Export/Title", "Drift & <co>");
  driver.click("Export/Energy/SVG");
  driver.fill("Files/Name", "titled.svg");
  EXPECT_THAT(base::read_file(folder.file("titled.svg")), HasSubstr(">Drift &amp; &lt;co&gt;</text>"));
  EXPECT_THAT(from_command({"plot", "--plot", "convergence", "--out"}, "b.svg"), HasSubstr("Forward Euler"));
  EXPECT_THAT(from_window("Picture/PNG", "a.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(from_window("Animation/GIF", "a.gif"), StartsWith("GIF89a"));
  EXPECT_THAT(from_command({"animate", "--size", "320x240", "--out"}, "b.gif"), StartsWith("GIF89a"));
  driver.settle();
  EXPECT_EQ(driver.frame().clock, 0.5);
}

}  // namespace
}  // namespace phasebox::test
