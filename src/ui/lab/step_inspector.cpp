// Walks through the selected lane's next step. A twin of the lane takes the step, so the run is not
// disturbed.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scene/particles.hpp"
#include "sim/lane.hpp"
#include "sim/runner.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lab/step_picture.hpp"
#include "ui/lab/worker.hpp"
#include "ui/plots/chart_view.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using analysis::Page;
using scene::LabPanel;

/// All that the next step depends on, as far as a frame shows it.
struct Moment {
  std::shared_ptr<const scene::Scene> scene;
  std::shared_ptr<const integrators::Method> method;
  scene::Lane settings;

  std::size_t lane = 0;
  std::uint32_t particle = 0;
  double t = 0;
  std::size_t marks = 0;

  bool operator==(const Moment&) const = default;
};

struct Inspection {
  Moment moment;
  analysis::StepRecord record;
  std::vector<Page> method;
  std::vector<Page> taylor;
};

Inspection inspect(const Moment& moment, const sim::LaneState& state, const analysis::Progress& progress) {
  const scene::Lane& settings = moment.settings;
  sim::Lane twin(std::make_shared<const physics::Model>(*moment.scene), settings, *moment.method);
  if (state.u.size() != twin.state().u.size()) throw std::runtime_error("the scene has just changed");
  twin.restore(state);
  ode::System& system = twin.system();
  Inspection inspection{moment, analysis::record_step(system,
                                                      {*moment.method,
                                                       {settings.tolerance, settings.corrections},
                                                       twin.state().u,
                                                       state.t,
                                                       twin.next_h(),
                                                       twin.state().memory,
                                                       moment.particle},
                                                      progress)};
  inspection.method = analysis::method_pages(inspection.record, *moment.method);
  inspection.taylor = analysis::taylor_pages(inspection.record);
  return inspection;
}

void draw_readings(const std::vector<analysis::Reading>& readings) {
  const bool deep = std::ranges::any_of(
      readings, [](const auto& reading) { return reading.vector && reading.vector->z != 0; });
  const int columns = deep ? 3 : 2;
  const WithFont font(Font::small);
  const float first = px(88);
  const float width = (ImGui::GetContentRegionAvail().x - first) / static_cast<float>(columns);
  for (const analysis::Reading& reading : readings) {
    const glm::vec2 at = vec(ImGui::GetCursorScreenPos());
    draw_text(at, reading.name, theme().muted, first);
    for (int i = 0; i < (reading.vector ? columns : 1); ++i) {
      const double value = reading.vector ? (*reading.vector)[i] : reading.number;
      draw_text(at + glm::vec2(first + static_cast<float>(i) * width, 0), number(value, 6), theme().text,
                width);
    }
    ImGui::SetCursorScreenPos({at.x, at.y + ImGui::GetFontSize() + px(2)});
  }
  ImGui::Dummy({1, 1});
}

class StepInspector {
 public:
  StepInspector(Parts& parts, Run& run, Viewer& viewer)
      : parts_(parts), run_(run), viewer_(viewer), worker_(run.wake) {}

  bool possible() const { return run_.frame().focus && !run_.lane().settings.mystery; }
  bool open() const {
    return possible() && (viewer_.view.panel == LabPanel::step || viewer_.view.panel == LabPanel::taylor);
  }
  bool busy() const { return worker_.busy() || (open() && !run_.playing() && moment() != asked_); }

  void toggle() {
    const LabPanel fitting = run_.lane().method->id == "taylor" ? LabPanel::taylor : LabPanel::step;
    viewer_.view.panel = open() ? LabPanel::none : fitting;
    was_open_ = false;
    stage_ = 0;
    asked_by_user_ = true;
  }

  void update() {
    worker_.collect();
    if (loads_ != run_.loads()) {
      loads_ = run_.loads();
      was_open_ = asked_by_user_ = false;
      inspection_.reset();
      stage_ = all_stages;  // A scene that opens the inspector wants its whole picture seen.
    }
    if (std::exchange(lane_, run_.selected_lane) != run_.selected_lane && asked_by_user_) stage_ = 0;
    if (open() && !was_open_) run_.play(false);
    was_open_ = open();
    if (!open() || run_.playing()) {
      worker_.cancel();
      asked_ = {};
    } else if (moment() != asked_ && !run_.frame().states.empty()) {
      fetch();
    }
  }

  /// Past either end it moves on to the neighbouring step.
  void move(int by) {
    if (run_.playing()) return run_.play(false);
    if (!current()) return;
    const bool leaves = by > 0 ? stage() + 1 == stages().size() : stage() == 0;
    if (!leaves) {
      stage_ = by > 0 ? stage() + 1 : stage() - 1;
    } else if (by > 0 && run_.lane().status == sim::Status::ok) {
      stage_ = 0;
      parts_.perform("Step");
    } else if (by < 0 && asked_.t > 0) {
      stage_ = all_stages;
      parts_.perform("Step back");
    }
  }

  void draw_on_scene(Canvas& canvas) const {
    if (!open() || !current() || !canvas.shows(run_.selected_lane)) return;
    draw_step(canvas, picture(),
              [&](const analysis::StepPoint& point) { return canvas.camera().project(point.x); });
  }

  void draw() {
    if (title_bar("Inside one step")) viewer_.view.panel = LabPanel::none;
    if (!open()) return;
    if (!asked_by_user_) paragraph(run_.scene().about, Font::small);
    draw_buttons();
    if (run_.playing()) return note("Pause to look inside the next step.");
    if (!inspection_ || (!current() && !busy())) {
      return note(busy() || worker_.failure().empty() ? "Taking the step…"
                                                      : "No step to show: " + worker_.failure() + ".");
    }
    const Page& shown = stages()[stage()];
    const bool has_phase = inspection_->record.second_order;
    const float height = std::clamp(
        (ImGui::GetContentRegionAvail().y - px(asked_by_user_ ? 225 : 275)) / (has_phase ? 2.0F : 1.0F),
        px(120), px(300));
    if (ImGui::BeginChild("space", {0, height}, 0, plain)) draw_step_in_space(space_, picture(), stages());
    ImGui::EndChild();
    if (has_phase) {
      if (ImGui::BeginChild("phase", {0, height}, 0, plain))
        draw_step_in_phase_space(phase_, picture(), stages());
      ImGui::EndChild();
    }
    const std::string title = fmt::format("{} of {}: {}", stage() + 1, stages().size(), shown.title);
    paragraph(title, Font::strong);
    name_item("Stage " + title);
    paragraph(shown.text, Font::small);
    draw_readings(shown.readings);
    if (asked_by_user_)
      note(fmt::format("{}, as {} feels it. Click a lane or a particle to inspect another.",
                       lane_name(run_.frame(), run_.selected_lane),
                       scene::particle_name(*inspection_->moment.scene, inspection_->moment.particle)));
    if (has_events(run_.scene()))
      note("This is the trial step, before any caution or contact cuts it short.");
    if (!asked_by_user_ && !run_.scene().try_this.empty())
      callout("Try it", run_.scene().try_this, theme().accent);
  }

 private:
  static constexpr std::size_t all_stages = 1000;
  static constexpr ImGuiWindowFlags plain = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

  Moment moment() const {
    const sim::LaneFrame& lane = run_.lane();
    return {run_.frame().scene,       lane.method,         lane.settings,
            run_.selected_lane,       *run_.frame().focus, lane.t,
            run_.frame().marks.size()};
  }

  bool current() const { return inspection_ && !run_.playing() && inspection_->moment == moment(); }
  const std::vector<Page>& stages() const {
    return viewer_.view.panel == LabPanel::taylor ? inspection_->taylor : inspection_->method;
  }
  std::size_t stage() const { return std::min(stage_, stages().size() - 1); }
  StepPicture picture() const {
    return {inspection_->record, std::span(stages()).first(stage() + 1), lane_look(run_.lane().style).color};
  }

  void fetch() {
    asked_ = moment();
    const sim::LaneState& state = run_.frame().states[asked_.lane];
    // The clock may have stopped in mid-step. The particle should be drawn where the next step starts.
    if (state.t > run_.frame().clock) run_.runner().advance_to(state.t);
    worker_.start([this, moment = asked_, state](const analysis::Progress& progress) -> Worker::Delivery {
      return [this, inspection = inspect(moment, state, progress)] { inspection_ = inspection; };
    });
  }

  void draw_buttons() {
    const WithFont font(Font::small);
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, px(4));
    const float width = share_of_line(4);
    const bool taylor = viewer_.view.panel == LabPanel::taylor;
    if (button("The method", "What the method itself evaluates", {.width = width, .on = !taylor})) {
      viewer_.view.panel = LabPanel::step;
    }
    ImGui::SameLine();
    if (button("Taylor terms", "The true path's series, which every method tries to match",
               {.width = width, .on = taylor})) {
      viewer_.view.panel = LabPanel::taylor;
    }
    ImGui::SameLine();
    if (button("Previous stage", "Go back one stage  (↑)", {.width = width, .shown = "↑ Back"})) move(-1);
    ImGui::SameLine();
    if (button("Next stage", "Go on one stage, or after the last to the next step  (↓)",
               {.width = width, .shown = "↓ Next"}))
      move(1);
    ImGui::PopStyleVar();
  }

  Parts& parts_;
  Run& run_;
  Viewer& viewer_;
  std::optional<std::uint64_t> loads_;
  bool was_open_ = false;
  bool asked_by_user_ = false;
  std::size_t lane_ = 0;
  std::size_t stage_ = 0;
  Moment asked_;
  std::optional<Inspection> inspection_;
  ChartView space_, phase_;
  Worker worker_;
};

}  // namespace

void install_step_inspector(Parts& parts, Run& run, Viewer& viewer) {
  StepInspector& inspector = parts.keep<StepInspector>(parts, run, viewer);
  const Condition open = [&inspector] { return inspector.open(); };
  parts.each_frame.emplace_back([&inspector] { inspector.update(); });
  parts.busy.emplace_back([&inspector] { return inspector.busy(); });
  parts.overlays.emplace_back([&inspector](Canvas& canvas) { inspector.draw_on_scene(canvas); });
  parts.panels.push_back({.name = "Step inspector",
                          .width = 410,
                          .visible = open,
                          .draw = [&inspector] { inspector.draw(); },
                          .when_presenting = true});
  parts.actions.push_back({.name = "Inspect a step",
                           .menu = Menu::run,
                           .group = 50,
                           .shortcut = ImGuiKey_I,
                           .tooltip = "Pause, and walk through the selected lane's next step",
                           .enabled = [&inspector] { return inspector.possible(); },
                           .checked = open,
                           .run = [&inspector] { inspector.toggle(); },
                           .side = "Step inspector"});
  for (const int by : {1, -1}) {
    parts.actions.push_back({.name = by > 0 ? "Next stage" : "Previous stage",
                             .shortcut = by > 0 ? ImGuiKey_DownArrow : ImGuiKey_UpArrow,
                             .repeats = true,
                             .tooltip = "Move through the step that is being inspected",
                             .enabled = open,
                             .run = [&inspector, by] { inspector.move(by); }});
  }
}

}  // namespace phasebox::ui
