// Error against dt and against cost. One study, run in the background, feeds both plots.

#include <algorithm>
#include <cmath>

#include "analysis/charts.hpp"
#include "scene/particles.hpp"
#include "ui/lab/lab.hpp"
#include "ui/lab/worker.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using analysis::ErrorPlot;

/// A scene with more waits for the Run button.
constexpr std::size_t most_particles_unasked = 300;
constexpr int levels = 6;
constexpr double usual_steps = 20;

struct StudyRequest {
  std::vector<std::shared_ptr<const physics::Model>> models;
  std::vector<scene::Lane> lanes;
  double until = 0;

  bool operator==(const StudyRequest&) const = default;
};

class ConvergencePlots {
 public:
  ConvergencePlots(Run& run, Viewer& viewer, Notices& notices)
      : run_(run), viewer_(viewer), notices_(notices), worker_(run.wake) {}

  bool busy() const { return worker_.busy(); }

  void update() {
    worker_.collect();
    if (loads_ != run_.loads()) {
      loads_ = run_.loads();
      until_.reset();
      study_.reset();
      cancelled_ = false;
    }
    const bool shown = viewer_.plot_shown("convergence") || viewer_.plot_shown("cost");
    if ((!shown && !worker_.busy()) || (shown && question() == asked_)) return;
    worker_.cancel();
    asked_ = {};
    if (shown && !cancelled_ && scene::particle_count(run_.scene()) <= most_particles_unasked) run();
  }

  void draw_controls(bool with_switch) {
    const Named named(with_switch ? "Convergence" : "Cost");
    const WithFont font(Font::small);
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(2));
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, px(4));
    const float width = ImGui::GetContentRegionAvail().x;
    draw_settings(with_switch);
    if (worker_.busy()) {
      ImGui::SameLine();
      if (button("Cancel", "Stop measuring")) cancel();
      const glm::vec2 below = vec(ImGui::GetCursorScreenPos()) - glm::vec2(0, px(4));
      ImDrawList& list = *ImGui::GetWindowDrawList();
      list.AddRectFilled(im(below), im(below + glm::vec2(width, px(3))), theme().hover);
      list.AddRectFilled(im(below), im(below + glm::vec2(width * worker_.share_done(), px(3))),
                         theme().accent);
    } else if (answered_ != question()) {
      ImGui::SameLine();
      if (button("Run", "Run every lane at h, h/2, h/4 and so on, in the background")) run();
    }
    ImGui::PopStyleVar(2);
  }

  output::Chart chart(bool cost) const {
    const bool current = answered_ == question();
    if (!current && !worker_.busy()) {
      const bool failed = asked_ == question() && !worker_.failure().empty();
      return {.caption = failed ? "No plot: " + worker_.failure() + "."
                                : "Press Run to measure each lane's error at ever smaller steps."};
    }
    if (!study_ || study_->lanes.size() != run_.frame().lanes.size()) return {.caption = "Measuring…"};
    std::vector<output::Series> looks;
    for (std::size_t i = 0; i < run_.frame().lanes.size(); ++i) {
      looks.push_back(lane_series(run_.frame().lanes[i].style, theme().dark));
      looks.back().label = lane_name(run_.frame(), i);
      looks.back().opacity = current ? 1 : 0.4;
    }
    output::Chart chart = analysis::convergence_chart(*study_,
                                                      cost        ? ErrorPlot::cost
                                                      : one_step_ ? ErrorPlot::one_step
                                                                  : ErrorPlot::at_end,
                                                      looks);
    if (!cost) chart.x.label = "h";  // Files keep "dt", which heads their column.
    return chart;
  }

 private:
  StudyRequest question() const {
    StudyRequest question;
    for (const sim::LaneFrame& lane : run_.frame().lanes) {
      question.models.push_back(lane.model);
      question.lanes.push_back(lane.settings);
    }
    const double dt = std::ranges::max_element(question.lanes, {}, &scene::Lane::dt)->dt;
    const std::optional<double> pause = run_.scene().view.pause_at;
    const double start = run_.scene().start;
    const double steps_shown = pause > start ? (*pause - start) / dt : HUGE_VAL;
    question.until = until_.value_or(start + dt * std::clamp(std::round(steps_shown), 2.0, usual_steps));
    return question;
  }

  void run() {
    cancelled_ = false;
    asked_ = question();
    worker_.start([this, asked = asked_](const analysis::Progress& progress) -> Worker::Delivery {
      return
          [this, asked,
           study = analysis::study_convergence(asked.models, asked.lanes, {asked.until, levels}, progress)] {
            study_ = study;
            answered_ = asked;
          };
    });
  }

  void cancel() {
    worker_.cancel();
    cancelled_ = true;
    asked_ = {};
  }

  void draw_settings(bool with_switch) {
    const bool one_step = with_switch && one_step_;
    if (button("Fixed time", "The error once all the steps up to this time have added theirs",
               {.on = with_switch && !one_step, .flat = !with_switch, .shown = "At t ="})) {
      one_step_ = false;
    }
    ImGui::SameLine();
    if (!typing_) typed_ = number(question().until, 6);
    const FieldResult field =
        text_field("Until", typed_, "The time at which errors are compared", {.width = px(52)});
    typing_ = field.active;
    if (field.finished) {
      const std::optional<double> until = parse_number(typed_);
      if (until > run_.scene().start) {
        until_ = until;
      } else {
        notices_.notify("The time must be a number after the start.", Tone::error);
      }
    }
    if (with_switch) {
      ImGui::SameLine();
      if (button("One step", "The error of a single step, which is one order higher", {.on = one_step}))
        one_step_ = true;
    }
  }

  Run& run_;
  Viewer& viewer_;
  Notices& notices_;
  std::uint64_t loads_ = 0;
  std::optional<double> until_;
  std::string typed_;
  bool typing_ = false;
  bool one_step_ = false;
  bool cancelled_ = false;
  StudyRequest asked_, answered_;
  std::optional<analysis::Convergence> study_;
  Worker worker_;
};

}  // namespace

void install_convergence_plots(Parts& parts, Run& run, Viewer& viewer, Notices& notices) {
  ConvergencePlots& plots = parts.keep<ConvergencePlots>(run, viewer, notices);
  parts.each_frame.emplace_back([&plots] { plots.update(); });
  parts.busy.emplace_back([&plots] { return plots.busy(); });
  for (const bool cost : {false, true}) {
    parts.plots.push_back(
        study_tab(cost ? "cost" : "convergence", run, viewer, [&plots, cost] { return plots.chart(cost); }));
    parts.plots.back().controls = [&plots, cost] { plots.draw_controls(!cost); };
  }
}

}  // namespace phasebox::ui
