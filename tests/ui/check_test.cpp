#include <gmock/gmock.h>

#include <thread>

#include "diagnose/student.hpp"
#include "support/scratch_folder.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

namespace student = diagnose::student;

class CheckMyProgram : public testing::Test {
 protected:
  CheckMyProgram() { exercise.dt = 0.25; }

  /// On the scene "probe", by Runge-Kutta 4 with this length for its last stage.
  std::string table(double last_stage) const {
    student::Code code = student::right_code(exercise, "rk4");
    code.a[3][2] = last_stage;
    return student::table_of(exercise, code, 20);
  }

  void wait_until(const std::function<bool()>& done) {
    for (int i = 0; i < 3000 && !done(); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      ui.draw();
    }
    ASSERT_TRUE(done());
  }
  void wait_for_lane() {
    wait_until([&] { return ui.frame().lanes.back().settings.track && ui.frame().clock >= 5; });
    ui.draw(3);
  }
  bool shows_slip() const { return ui.find("yours: k4 = f(u + h/2*k3, t + h)") != nullptr; }

  student::Exercise exercise = student::pendulums(0.4, 1.5, 0.9, 1.2);
  ScratchFolder folder;
  Headless ui{"probe"};
};

TEST_F(CheckMyProgram, ADroppedTableIsALaneWithAVerdictAndFollowsItsFile) {
  const std::string path = folder.write("out.txt", table(0.5));
  ui.ws().files.open(path);
  wait_for_lane();
  EXPECT_TRUE(shows_slip());
  student::Code code = student::right_code(exercise, "rk4");
  code.a[3][2] = 0.5;
  EXPECT_NEAR(ui.frame().lanes.back().variables[0], student::run(exercise, code, 20).back()[0], 1e-4);
  EXPECT_FALSE(ui.ws().files.has_unsaved_work());
  EXPECT_THAT(ui.ws().editor.text_with_settings(), testing::Not(testing::HasSubstr("out.txt")));

  base::write_file(path, table(1) + "\n");
  wait_until([&] { return !shows_slip(); });
  EXPECT_EQ(ui.frame().lanes.size(), 4);
}

TEST_F(CheckMyProgram, APastedTableCanHaveItsColumnsCorrected) {
  ImGui::SetClipboardText(("t q p p.v q.v" + table(0.5).substr(13)).c_str());
  ui.perform("Check a pasted table");
  wait_for_lane();
  EXPECT_FALSE(shows_slip());
  ui.click("Column 2");
  ui.click("Column 2/p");
  wait_until([&] { return shows_slip(); });
}

TEST_F(CheckMyProgram, EveryPlotAndActionBearsATable) {
  ui.ws().files.open(folder.write("out.txt", table(0.5)));
  wait_for_lane();
  for (const PlotTab& tab : ui.ws().parts.plots) {
    ui.ws().viewer.show_plot(tab.name);
    ui.draw();
    wait_until([&] { return std::ranges::none_of(ui.ws().parts.busy, holds); });
    ui.draw();
  }
  for (const char* action :
       {"Halve the step", "Equal cost", "Inspect a step", "Hide this method", "Step back"})
    ui.perform(action);
  EXPECT_EQ(ui.frame().lanes.back().settings.dt, 0.25);
  EXPECT_FALSE(ui.frame().lanes.back().settings.mystery);
  ui.perform("Remove the lane");
  ui.draw(3);
  EXPECT_EQ(ui.frame().lanes.size(), 3);
  EXPECT_EQ(ui.find("Verdict"), nullptr);
}

}  // namespace
}  // namespace phasebox::ui
