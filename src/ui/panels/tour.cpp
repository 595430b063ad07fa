// A walk round the window. It points at the controls where they are, and they go on working meanwhile.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "ui/context.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

struct TourStop {
  const char* control;  ///< As the tests find it; see Named.
  const char* title;
  const char* text;
};

constexpr auto tour_stops = std::to_array<TourStop>(
    {{"Lane 1/Card", "The methods race",
      "Each card is one method, running its own copy of the scene. Its arrow switches the method. Click a "
      "card "
      "to select it, and press I to look inside its next step."},
     {"Add method", "Race one more", "Rest the mouse on a method to read what to expect of it."},
     {"dt", "Drag the time step",
      "Try it now. The run is computed again as you drag, over a thin copy of the old one. Click the number "
      "to "
      "type a value. Ctrl+Z takes any change back."},
     {"Timeline", "Go back in time",
      "Drag this to any earlier moment. Space pauses, the arrow keys take one step, and R starts again."},
     {"Pane 1/More", "The plots",
      "They show what each method does to the energy, and how far it is from the truth. All of them are "
      "listed here."},
     {"Build", "Make it your own",
      "Drag a ball to throw it. These tools add balls, springs and walls, and a right click on one offers a "
      "caution."},
     {"Sections/More controls", "The rest",
      "The selected method's formula and source, cautions, and what is drawn. Ctrl+K finds anything by "
      "name."},
     {"Lessons", "Where next", "Short lessons, each with questions to answer before the run does."}});

class Tour {
 public:
  void start() {
    if (!stop_) kept_landmarks_ = std::exchange(Context::current().keep_landmarks, true);
    stop_ = 0;
  }

  void draw() {
    const Landmarks& landmarks = Context::current().landmarks;
    if (!stop_ || !landmarks.contains("Scene")) return;
    std::vector<TourStop> stops;
    std::ranges::copy_if(tour_stops, std::back_inserter(stops),
                         [&](const TourStop& stop) { return landmarks.contains(stop.control); });
    if (*stop_ >= stops.size() || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) return end();
    const TourStop& stop = stops[*stop_];
    const Rect target = landmarks.find(stop.control)->second.area.grown(px(5));
    ImGui::GetForegroundDrawList()->AddRect(im(target.min), im(target.max), theme().warning, px(9), 0,
                                            px(2.5F));
    begin_bubble(target);
    draw_words(stop, stops.size());
    ImGui::End();
  }

 private:
  void draw_words(const TourStop& stop, std::size_t count) {
    const Named named("Tour");
    paragraph(stop.title, Font::subtitle);
    paragraph(stop.text);
    const float width = share_of_line(3);
    const std::size_t at = stop_.value_or(0);
    if (button("Back", {}, {.width = width, .enabled = at > 0})) stop_ = at - 1;
    ImGui::SameLine();
    if (button("End", "End the tour (Escape)", {.width = width})) end();
    ImGui::SameLine();
    const std::string next = at + 1 == count ? "Done" : fmt::format("Next, {}/{}", at + 2, count);
    if (button("Next", {}, {.width = width, .on = true, .shown = next})) stop_ = at + 1;
  }

  /// Below its control or above it, whichever has more room.
  static void begin_bubble(Rect target) {
    const glm::vec2 display = vec(ImGui::GetIO().DisplaySize);
    const float width = std::min(px(380), display.x);
    const bool below = target.center().y < display.y / 2;
    ImGui::SetNextWindowPos({std::clamp(target.min.x, 0.0F, display.x - width),
                             below ? target.max.y + px(8) : target.min.y - px(8)},
                            ImGuiCond_Always, {0, below ? 0.0F : 1.0F});
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(10));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1.2F));
    ImGui::PushStyleColor(ImGuiCol_Border, theme().warning);
    ImGui::Begin("Tour", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
  }

  void end() {
    Context::current().keep_landmarks = kept_landmarks_;
    stop_.reset();
  }

  std::optional<std::size_t> stop_;
  bool kept_landmarks_ = false;  ///< Before the tour needed them.
};

}  // namespace

void install_tour(Parts& parts, Viewer& viewer) {
  Tour& tour = parts.keep<Tour>();
  parts.panels.push_back({.name = "Tour", .place = Place::dialog, .draw = [&tour] { tour.draw(); }});
  parts.actions.push_back({.name = "Tour",
                           .menu = Menu::help,
                           .tooltip = "Be shown round the window, in a minute",
                           .enabled = [&viewer] { return !viewer.presenting; },
                           .run = [&tour] { tour.start(); }});
}

}  // namespace phasebox::ui
