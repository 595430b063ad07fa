#include "ui/stage/landing_inset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/stage/landing.hpp"
#include "ui/stage/traces.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

constexpr int landing_rows = 7;

/// The selected lane's latest landing if it has one, else the first lane's that has.
std::optional<std::pair<std::size_t, Landing>> shown_landing(const Run& run, const Viewer& viewer) {
  if (!viewer.view.inset || !viewer.view.rejected || viewer.close_up) return std::nullopt;
  for (std::size_t k = 0; k <= run.frame().lanes.size(); ++k) {
    const std::size_t lane = k == 0 ? run.selected_lane : k - 1;
    if (auto landing = latest_landing(run.frame(), lane)) return std::pair(lane, std::move(*landing));
  }
  return std::nullopt;
}

/// Trials as arrows that run to the right, through the line that they should have stopped at. Beyond the
/// threshold's band their lengths are logarithmic, so that each halving takes as much off.
class LandingChart {
 public:
  LandingChart(const Landing& landing, Rect area)
      : landing_(landing), area_(area), zero_(area.min.x + px(100)), end_(area.max.x - px(78)) {}

  void draw(Color color) {
    const WithFont font(Font::tiny);
    list_.AddRectFilled({zero_, area_.min.y}, {end_, area_.max.y}, faded(theme().wall, 0.16F));
    list_.AddRectFilled({zero_ - band_, area_.min.y}, {zero_ + (landing_.wall ? 0 : band_), area_.max.y},
                        faded(theme().good, 0.35F));
    list_.AddLine({zero_, area_.min.y}, {zero_, area_.max.y}, theme().wall, px(1.5F));

    // A size that is missing among the rejected ones fell short, and was kept.
    const std::vector<Landing::Trial>& trials = landing_.trials;
    const int first = trials.front().halvings;
    const int sizes = trials.back().halvings - first + 1;
    for (int i = 0; i < sizes; ++i) {
      const std::string name = trial_name({.halvings = first + i});
      const auto trial = std::ranges::find(trials, first + i, &Landing::Trial::halvings);
      if (sizes >= landing_rows && i + 3 >= landing_rows && i + 1 < sizes) {
        if (i + 3 == landing_rows) draw_text({area_.min.x + px(4), next_row()}, "⋮", theme().muted);
      } else if (trial == trials.end()) {
        row(name, zero_ - band_ - px(4), "✓ short", theme().muted);
      } else {
        row(name, place_of(trial->overshoot), "✕ " + number(trial->overshoot, 2), theme().danger);
      }
    }
    row("lands", place_of(landing_.landed), "✓ " + number(landing_.landed, 2), color);
  }

 private:
  /// Returns the top of its text.
  float next_row() {
    const float pitch = area_.size().y / landing_rows;
    return area_.min.y + (static_cast<float>(rows_++) + 0.5F) * pitch - ImGui::GetFontSize() / 2;
  }

  float place_of(double overshoot) const {
    const double bands = overshoot / landing_.threshold;
    if (!(bands > 1)) return zero_ + band_ * static_cast<float>(bands > -1 ? bands : -1);
    const double most = std::max(landing_.trials.front().overshoot / landing_.threshold, bands);
    return std::lerp(zero_ + band_ + px(3), end_ - px(3),
                     static_cast<float>(std::log(bands) / std::log(most)));
  }

  void row(const std::string& name, float reach, const std::string& verdict, Color color) {
    const float top = next_row();
    const glm::vec2 tip(reach, std::round(top + ImGui::GetFontSize() / 2));
    const float tail = area_.min.x + px(62);
    draw_text({area_.min.x, top}, name, theme().text, px(60));
    list_.AddLine({tail, tip.y}, {tip.x - px(4), tip.y}, color, px(2));
    list_.AddTriangleFilled(im(tip), im(tip + px(1) * glm::vec2(-7, 4.5F)),
                            im(tip + px(1) * glm::vec2(-7, -4.5F)), color);
    draw_text({end_ + px(5), top}, verdict, color);
  }

  const Landing& landing_;
  Rect area_;
  float zero_;
  float end_;
  float band_ = px(12);
  std::size_t rows_ = 0;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
};

void draw_landing(const sim::Frame& frame, std::size_t lane, const Landing& landing) {
  const Color color = lane_look(frame.lanes[lane].style).color;
  ImGui::BeginGroup();
  const float width = ImGui::GetContentRegionAvail().x;
  {
    const WithFont font(Font::heading);
    const glm::vec2 top = vec(ImGui::GetCursorScreenPos());
    draw_text(top, "Landing on “" + landing.name + "” at t = " + number(landing.t), color, width);
    const WithFont plain(Font::tiny);
    draw_text(top + glm::vec2(0, px(20)), "step tried", theme().muted);
    draw_text(top + glm::vec2(width - px(73), px(20)), "past it by", theme().muted);
    const std::string_view line = landing.wall ? "contact" : "zero";
    draw_text(top + glm::vec2(px(104) - text_size(line).x / 2, px(20)), line, theme().muted);
    ImGui::Dummy({width, std::round(px(30))});
  }
  ImGui::Dummy({width, std::round(px(18)) * landing_rows});
  LandingChart(landing, item_area()).draw(color);
  paragraph(fmt::format("{} {} taken back. A step must end {} {}: the band.", landing.rejected,
                        landing.rejected == 1 ? "trial was" : "trials were",
                        landing.wall ? "short of contact, within" : "no further past zero than",
                        number(landing.threshold)),
            Font::tiny, theme().muted);
  ImGui::EndGroup();
  name_item("Landing on " + landing.name);
}

}  // namespace

void install_landing_inset(Parts& parts, Run& run, Viewer& viewer) {
  parts.panels.push_back({.name = "Landing", .place = Place::sliders, .draw = [&run, &viewer] {
                            if (const auto shown = shown_landing(run, viewer))
                              draw_landing(run.frame(), shown->first, shown->second);
                          }});
  parts.actions.push_back(
      {.name = "Explain landings",
       .menu = Menu::view,
       .group = 40,
       .tooltip = "List the trials of the latest landing on a caution or a wall, under the sliders",
       .enabled = [&run] { return has_events(run.scene()); },
       .checked = [&viewer] { return viewer.view.inset; },
       .run = [&viewer] { viewer.view.inset = !viewer.view.inset; }});
}

}  // namespace phasebox::ui
