// Whole stories of building, saving and losing scenes, in the real window.

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "base/file.hpp"
#include "sim/open.hpp"
#include "ui/editor/recovery.hpp"
#include "window/desktop.hpp"
#include "window/driver.hpp"
#include "window/working_folder.hpp"

namespace phasebox::test {
namespace {

using testing::HasSubstr;

constexpr const char* pendulum = R"(# My lecture, week 3.
[parameters]
k = 40  # stiff enough

[world]
gravity = [0, -9.81]

[[particle]]
name = "bob"
position = ["k/40", 0]

[[spring]]
from = "bob"
to = [0, 1]
stiffness = "k"

[view]
center = [0, 0]
width = 5
height = 4
)";

void drag(Driver& driver, Vec3 from, Vec3 to) { driver.drag(driver.place(from), driver.place(to)); }

std::string text_of(Driver& driver) { return driver.ws().editor.document.document().text(); }

void build_pendulum_over_floor(Driver& driver) {
  driver.keys("ctrl+n");
  EXPECT_TRUE(driver.frame().lanes[0].positions.empty());
  driver.click("Tools/Particle");
  driver.click(driver.place({1, 2, 0}));
  driver.fill("Inspector/Name", "bob");
  driver.fill("Inspector/Mass", "1,5");
  driver.click("Tools/Spring");
  drag(driver, {0, 3, 0}, {1, 2, 0});
  driver.fill("Inspector/Stiffness", "20");
  driver.click("Tools/Wall");
  drag(driver, {-2, 1, 0}, {2, 1, 0});

  EXPECT_NEAR(driver.frame().lanes[0].energy.initial, 1.5 * 9.81 * 2, 1e-12);
  const scene::Scene& scene = driver.ws().run.scene();
  EXPECT_EQ(scene.particles,
            (std::vector<scene::Particle>{{.name = "bob", .position = {1, 2, 0}, .mass = 1.5}}));
  EXPECT_EQ(scene.springs,
            (std::vector<scene::Spring>{{.from = {.point = {0, 3, 0}}, .to = {0}, .stiffness = 20}}));
  EXPECT_EQ(scene.walls, (std::vector<scene::Wall>{{.name = "wall1", .from = {-2, 1, 0}, .to = {2, 1, 0}}}));
}

/// The real program opens the file, adds a particle from the keyboard, and is killed.
void edit_and_be_killed(const ScratchFolder& folder, const std::string& file) {
  Process program({"env", "XDG_CONFIG_HOME=" + folder.file("config"), PHASEBOX_PROGRAM, file});
  std::string window = xdotool({"search", "--sync", "--onlyvisible", "--name", "Phasebox"});
  window.resize(window.find('\n'));
  xdotool({"windowfocus", "--sync", window});
  const std::filesystem::path copies = folder.path() / "config/phasebox/unsaved";
  const auto has_copy = [&] {
    std::error_code missing;
    const std::filesystem::directory_iterator entries(copies, missing);
    return std::any_of(begin(entries), end(entries),
                       [](const auto& entry) { return entry.path().extension() == ".toml"; });
  };
  xdotool({"key", "--delay", "100", "space", "j", "ctrl+d"});
  for (int tries = 0; tries < 300 && !has_copy(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  ASSERT_TRUE(has_copy());
  program.signal(SIGKILL);
  program.wait();
}

TEST(Story, BuildRaceRewindSaveKillReopen) {
  const WorkingFolder folder;
  const std::string file = folder.file("pendulum.toml");
  scene::Scene built;
  std::vector<step::LaneState> raced;
  {
    Driver driver("spiral");
    build_pendulum_over_floor(driver);
    driver.click("Add method");
    driver.click("Add method/Symplectic Euler");
    driver.play_until(1);
    raced = {driver.state(0), driver.state(1)};
    EXPECT_GT(raced[0].counts.events, 0);
    EXPECT_NE(driver.frame().lanes[0].positions, driver.frame().lanes[1].positions);
    driver.keys("Left Left Left");
    EXPECT_LT(driver.frame().clock, 1);

    driver.keys("ctrl+s");
    driver.fill("Files/Name", "pendulum");
    EXPECT_FALSE(driver.ws().editor.document.dirty());
    EXPECT_GE(driver.frame().end, 1);
    const std::string saved = base::read_file(file);
    driver.keys("ctrl+s");
    EXPECT_EQ(base::read_file(file), saved);
    built = driver.ws().editor.document.document().scene();
  }
  edit_and_be_killed(folder, file);

  Driver driver(file, {.folder = folder.path() / "config/phasebox"});
  EXPECT_EQ(driver.ws().run.scene(), built);
  driver.click("Not now");
  driver.play_until(1);
  for (const std::size_t lane : {0, 1}) EXPECT_TRUE(driver.state(lane).u == raced[lane].u);
}

TEST(Files, UnsavedWorkIsAskedAboutAndOfferedBack) {
  const WorkingFolder folder;
  const std::string file = folder.write("mine.toml", pendulum);
  const DriverOptions options{.folder = folder.path() / "settings"};
  std::string edited;
  {
    Driver driver(file, options);
    driver.keys("j ctrl+d ctrl+q");
    driver.click("Cancel");
    EXPECT_FALSE(driver.ws().files.closed());
    edited = text_of(driver);
  }
  Driver driver("spiral", options);
  driver.click("Recover");
  EXPECT_EQ(text_of(driver), edited);
  EXPECT_EQ(driver.ws().run.scene().particles.size(), 2);
  EXPECT_EQ(base::read_file(file), pendulum);
  EXPECT_EQ(ui::recent_files(*options.folder), std::vector<std::filesystem::path>{file});

  driver.keys("ctrl+q");
  driver.click("Save");
  EXPECT_TRUE(driver.ws().files.closed());
  EXPECT_EQ(base::read_file(file), edited);
  EXPECT_TRUE(std::filesystem::is_empty(*options.folder / "unsaved"));
}

TEST(Files, AChangeOnDiskReloadsOnlyIfNothingIsLost) {
  const WorkingFolder folder;
  const std::string file = folder.write("mine.toml", pendulum);
  Driver driver(file);
  driver.keys("ctrl+s");
  EXPECT_EQ(base::read_file(file), pendulum);

  folder.write("mine.toml", std::string("title = \"Second\"\n") + pendulum);
  driver.until([&] { return driver.ws().run.scene().title == "Second"; });
  folder.write("mine.toml", std::string("titel = \"Third\"\n") + pendulum);
  driver.until([&] { return driver.shows("mine.toml:1:"); });
  driver.keys("j ctrl+d");
  folder.write("mine.toml", pendulum);
  driver.until([&] { return driver.shows("unsaved edits"); });
  EXPECT_EQ(driver.ws().run.scene().title, "Second");
  EXPECT_EQ(driver.ws().run.scene().particles.size(), 2);

  driver.keys("ctrl+s");
  EXPECT_EQ(base::read_file(file), pendulum);
  driver.click("Replace");
  EXPECT_EQ(base::read_file(file), text_of(driver));
}

TEST(Files, AFailedSaveLosesNothing) {
  const WorkingFolder folder;
  std::filesystem::create_directory(folder.path() / "stick");
  Driver driver(folder.write("stick/mine.toml", pendulum));
  driver.keys("j ctrl+d");
  std::filesystem::remove_all(folder.path() / "stick");
  driver.keys("ctrl+q");
  driver.click("Save");
  EXPECT_TRUE(driver.shows("Not saved"));
  EXPECT_FALSE(driver.ws().files.closed());
  EXPECT_TRUE(driver.ws().editor.document.dirty());
  driver.keys("ctrl+shift+s");
  driver.fill("Files/Name", "elsewhere");
  EXPECT_EQ(base::read_file(folder.file("elsewhere.toml")), text_of(driver));
}

TEST(Tools, EachGestureIsOneUndo) {
  const WorkingFolder folder;
  Driver driver(folder.write("mine.toml", pendulum));
  const auto scene = [&] { return driver.ws().run.scene(); };
  driver.keys("v");
  drag(driver, {1, 0, 0}, {1.5, -0.5, 0});
  EXPECT_THAT(text_of(driver), HasSubstr(R"(["k/40 + 0.5", -0.5])"));
  driver.drag(driver.place({1.5, -0.5, 0}) + glm::vec2(30, 0), driver.place({1.5, 0.5, 0}));
  EXPECT_EQ(scene().particles[0].velocity, Vec3(0, 4, 0));
  driver.keys("n");
  driver.click(driver.place({1.5, -0.5, 0}));
  EXPECT_TRUE(scene().particles[0].fixed);
  driver.keys("c");
  drag(driver, {-2, 1.5, 0}, {-1, 1.5, 0});
  driver.keys("l");
  drag(driver, {-2, 0, 0}, {-1, -1, 0});
  ASSERT_EQ(scene().grids.size(), 2);
  driver.keys("v");
  drag(driver, {-0.6, 1.8, 0}, {-2.2, -1.4, 0});
  driver.keys("ctrl+d");
  EXPECT_EQ(scene().grids.size(), 4);
  driver.keys("e");
  driver.click(driver.place({1.5, -0.5, 0}));
  EXPECT_TRUE(scene().particles.empty());
  EXPECT_TRUE(scene().springs.empty());

  driver.keys("ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z");
  EXPECT_TRUE(driver.ws().editor.document.dirty());
  driver.keys("ctrl+z");
  EXPECT_EQ(driver.frame().setup.document.text(), pendulum);
  EXPECT_FALSE(driver.ws().editor.document.dirty());
}

TEST(Tools, EditingARunningSceneAndStartingFromIt) {
  const WorkingFolder folder;
  Driver driver(folder.write("mine.toml", pendulum));
  driver.click("from now on");
  driver.play_until(0.3);
  const step::LaneState before = driver.state(0);
  driver.keys("j");
  driver.fill("Inspector/Mass", "0");
  EXPECT_TRUE(driver.shows("greater than 0"));
  EXPECT_EQ(text_of(driver), pendulum);
  driver.fill("Inspector/Mass", "k/20");
  EXPECT_EQ(driver.ws().run.scene().particles[0].mass, 2);
  EXPECT_TRUE(driver.state(0).u == before.u);

  driver.command("Start from here");
  EXPECT_EQ(driver.frame().clock, 0);
  EXPECT_TRUE(driver.state(0).u == before.u);
  EXPECT_EQ(driver.ws().run.scene().springs[0].rest_length, std::sqrt(2.0));
}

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

}  // namespace
}  // namespace phasebox::test
