// Walks through the selected lane's next step.

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "scene/markup.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "sim/gauge.hpp"
#include "sim/runner.hpp"
#include "ui/lab/inspection.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lab/step_sheet.hpp"
#include "ui/lab/worker.hpp"
#include "ui/lessons/rich_text.hpp"
#include "ui/plots/chart_view.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using analysis::Page;
using scene::LabPanel;

/// The view that holds these points, at equal scales and with room for their labels.
scene::View framing(scene::View view, std::span<const Vec3> points) {
  const Camera camera(view, {});
  const Vec3 start = points.front();
  glm::dvec2 low(0);
  glm::dvec2 high(0);
  for (const Vec3& point : points) {
    const glm::dvec2 at(glm::dot(point - start, camera.right()), glm::dot(point - start, camera.up()));
    low = glm::min(low, at);
    high = glm::max(high, at);
  }
  const double size = std::max(high.x - low.x, high.y - low.y);
  if (!(size > 0) || !std::isfinite(size)) return view;
  view.center = start + (low.x + high.x) / 2 * camera.right() + (low.y + high.y) / 2 * camera.up();
  // A plane of two unknowns that has a scale for each keeps its proportions.
  const double stretch = view.stretch && view.width && view.height ? *view.width / *view.height : 1;
  const double longest = std::max(high.x - low.x, stretch * (high.y - low.y));
  view.width = high.x - low.x + 0.45 * longest;
  view.height = high.y - low.y + 0.25 * longest / stretch;
  view.perspective = false;
  return view;
}

class StepInspector {
 public:
  StepInspector(Parts& parts, Run& run, Viewer& viewer)
      : parts_(parts), run_(run), viewer_(viewer), worker_(run.wake) {}

  bool possible() const {
    return (run_.frame().focus || !scene::focus_variables(run_.scene()).empty()) &&
           !run_.lane().settings.mystery && !run_.lane().settings.track;
  }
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
      view_before_.reset();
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
    move_camera();
  }

  /// Past either end it moves on to the neighbouring step.
  void move(int by) {
    if (run_.playing()) return run_.play(false);
    if (!current()) return;
    const bool leaves = by > 0 ? stage() + 1 == stages().size() : stage() == 0;
    if (!leaves) {
      stage_ = by > 0 ? stage() + 1 : stage() - 1;
    } else if (by > 0 && run_.lane().status == step::Status::ok) {
      stage_ = 0;
      parts_.perform("Step");
    } else if (by < 0 && asked_.t > run_.scene().start) {
      stage_ = all_stages;
      parts_.perform("Step back");
    }
  }

  void draw_on_scene(Canvas& canvas) const {
    if (!open() || !current() || !on_scene() || !canvas.shows(run_.selected_lane)) return;
    draw_step(canvas, picture(), [&](const analysis::StepPoint& point) {
      return canvas.camera().project(*inspection_->on_stage(point));
    });
  }

  void draw() {
    if (title_bar("Inside one step")) viewer_.view.panel = LabPanel::none;
    if (!open()) return;
    if (!asked_by_user_)
      rich_paragraph(sim::with_live_numbers(run_.scene().about, run_.frame()), Font::small);
    draw_choice();
    if (run_.playing()) return note("Pause to look inside the next step.");
    if (!inspection_ || (!current() && !busy())) {
      return note(busy() || worker_.failure().empty() ? "Taking the step…"
                                                      : "No step to show: " + worker_.failure() + ".");
    }
    draw_legend();
    // A step along a line is drawn in a chart too, where its slopes part.
    const float room = ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing();
    const bool charted =
        !on_scene() ||
        (inspection_->moment.particle &&
         (!spans_a_plane(picture()) || (inspection_->record.second_order && !inspection_->is_pictured())));
    const float chart = charted ? std::clamp(0.42F * room, px(130), px(300)) : 0;
    if (ImGui::BeginChild("sheet", {0, std::max(room - chart, px(80))})) draw_sheet();
    ImGui::EndChild();
    if (charted) {
      if (ImGui::BeginChild("chart", {0, chart - ImGui::GetStyle().ItemSpacing.y}, 0, plain))
        draw_step_along(inspection_->axes[0], chart_, picture());
      ImGui::EndChild();
    }
    draw_buttons();
  }

 private:
  static constexpr std::size_t all_stages = 1000;
  static constexpr ImGuiWindowFlags plain = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

  Moment moment() const {
    const sim::LaneFrame& lane = run_.lane();
    return {{lane.model, &lane.model->scene()},
            lane.method,
            lane.settings,
            run_.selected_lane,
            run_.frame().focus,
            lane.t,
            run_.frame().marks.size()};
  }

  bool current() const { return inspection_ && !run_.playing() && inspection_->moment == moment(); }
  const std::vector<Page>& stages() const {
    return viewer_.view.panel == LabPanel::taylor ? inspection_->taylor : inspection_->method;
  }
  std::size_t stage() const { return std::min(stage_, stages().size() - 1); }
  StepPicture picture() const {
    return {inspection_->record, stages(), stage(), lane_look(run_.lane().style).color, inspection_->names};
  }
  bool on_scene() const { return inspection_->on_stage({}).has_value(); }

  /// Goes to each new step, and back to where it was once the inspector closes or the run plays.
  void move_camera() {
    scene::View& view = viewer_.view;
    const bool close = open() && !run_.playing() && inspection_ && on_scene();
    viewer_.close_up = close ? std::optional(run_.selected_lane) : std::nullopt;
    if (close && current() && !viewer_.loading() && std::exchange(framed_, moment()) != moment()) {
      if (!view_before_) view_before_ = view;
      std::vector<Vec3> places;
      for (const analysis::StepPoint& point : extent_of(picture()))
        places.push_back(*inspection_->on_stage(point));
      view = framing(view, places);
    } else if (!close && view_before_) {
      std::tie(view.center, view.width, view.height, view.perspective) = std::tie(
          view_before_->center, view_before_->width, view_before_->height, view_before_->perspective);
      view_before_.reset();
    }
    if (!close) framed_ = {};
  }

  void fetch() {
    asked_ = moment();
    const step::LaneState& state = run_.frame().states[asked_.lane];
    // The clock may have stopped in mid-step. The particle should be drawn where the next step starts.
    if (state.t > run_.frame().clock) run_.runner().advance_to(state.t);
    worker_.start([this, moment = asked_, state](const analysis::Progress& progress) -> Worker::Delivery {
      return [this, inspection = inspect(moment, state, progress)] { inspection_ = inspection; };
    });
  }

  void draw_choice() {
    const WithFont font(Font::small);
    const float width = share_of_line(2);
    const bool taylor = viewer_.view.panel == LabPanel::taylor;
    if (button("The method", "What the method itself evaluates", {.width = width, .on = !taylor})) {
      viewer_.view.panel = LabPanel::step;
    }
    ImGui::SameLine();
    if (button("Taylor terms", "The true path's series, which every method tries to match",
               {.width = width, .on = taylor})) {
      viewer_.view.panel = LabPanel::taylor;
    }
  }

  void draw_legend() {
    std::vector<int>& axes = inspection_->axes;
    const WithFont font(Font::small);
    const bool several = inspection_->writes_one_axis();
    const float width = ImGui::GetContentRegionAvail().x - (several ? px(76) : 0);
    const glm::vec2 at = vec(ImGui::GetCursorScreenPos()) + glm::vec2(0, ImGui::GetStyle().FramePadding.y);
    const std::string legend = inspection_->legend();
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, im(at), theme().muted, legend.c_str(), nullptr, width);
    ImGui::Dummy({width, ImGui::CalcTextSize(legend.c_str(), nullptr, false, width).y +
                             2 * ImGui::GetStyle().FramePadding.y});
    if (!several) return;
    ImGui::SameLine(0, 0);
    const std::string along = "along " + inspection_->names.position.at(static_cast<std::size_t>(axes[0]));
    if (button("Other axis", "Write the step out for another coordinate", {.width = -1, .shown = along})) {
      std::ranges::rotate(axes, axes.begin() + 1);
      inspection_->write_pages();
    }
  }

  void draw_sheet() {
    // The box knows its height only a frame after it has changed.
    if (std::exchange(drawn_stage_, stage()) != stage()) frames_to_scroll_ = 3;
    if (frames_to_scroll_ > 0) run_.wake();
    if (const auto clicked = draw_step_sheet(picture(), frames_to_scroll_ > 0)) stage_ = *clicked;
    frames_to_scroll_ = std::max(frames_to_scroll_ - 1, 0);
    if (asked_by_user_ && inspection_->moment.particle && run_.frame().shape->radii.size() > 1) {
      note(fmt::format("These are the numbers of {}. Click another particle to inspect that.",
                       scene::particle_name(*inspection_->moment.scene, *inspection_->moment.particle)));
    }
    if (has_events(run_.scene()))
      note("This is the trial step, before any caution or contact cuts it short.");
    if (!asked_by_user_ && !run_.scene().try_this.empty())
      callout("Try it", scene::without_markup(sim::with_live_numbers(run_.scene().try_this, run_.frame())),
              theme().accent);
  }

  void draw_buttons() {
    const float width = share_of_line(3);
    if (button("Previous stage", "Go back one stage  (↑)", {.width = width, .shown = "Back"})) move(-1);
    ImGui::SameLine();
    const std::string place = fmt::format("{} of {}", stage() + 1, stages().size());
    draw_text(vec(ImGui::GetCursorScreenPos()) +
                  glm::vec2((width - text_size(place).x) / 2, ImGui::GetStyle().FramePadding.y),
              place, theme().muted);
    ImGui::Dummy({width, 1});
    name_item("Stage " + place + ": " + stages()[stage()].title);
    ImGui::SameLine();
    if (button("Next stage", "Go on one stage, or after the last to the next step  (↓)",
               {.width = width, .on = true, .shown = "Next"}))
      move(1);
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
  Moment framed_;
  std::optional<scene::View> view_before_;
  std::size_t drawn_stage_ = 0;
  int frames_to_scroll_ = 0;
  ChartView chart_;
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
