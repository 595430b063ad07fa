// Every crossing, hit and collision of the run, as a list.

#include <algorithm>
#include <span>

#include "output/units.hpp"
#include "scene/particles.hpp"
#include "sim/runner.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

std::string event_sentence(const step::Event& event, const scene::Scene& scene) {
  std::string text;
  if (event.kind == step::EventKind::caution) {
    const auto caution = std::ranges::find(scene.cautions, event.name, &scene::Caution::name);
    text = "“" + event.name + "” crossed zero";
    if (caution == scene.cautions.end() || caution->threshold)
      text += ", landing at " + output::plain_number(event.value, 2);
  } else if (event.kind == step::EventKind::collision) {
    text = event.name + " collided";
    if (const std::size_t comma = text.find(", "); comma != std::string::npos)
      text.replace(comma, 2, " and ");
  } else {
    const bool known = event.particle < scene::particle_count(scene);
    text = (known ? scene::particle_name(scene, event.particle) : "A particle") + " hit " + event.name;
  }
  if (event.halvings == 0) return text;
  return text + ", after halving the step " +
         (event.halvings == 1 ? "once" : std::to_string(event.halvings) + " times");
}

/// A clause on each line, if the whole is too wide for one.
std::string folded(std::string sentence, float width) {
  if (text_size(sentence).x <= width) return sentence;
  for (std::size_t at = 0; (at = sentence.find(", ", at)) != std::string::npos;) sentence[++at] = '\n';
  return sentence;
}

}  // namespace

void draw_event_log(Run& run) {
  const sim::Frame& frame = run.frame();
  std::vector<std::pair<const step::Event*, std::size_t>> rows;
  for (std::size_t lane = 0; lane < frame.lanes.size(); ++lane) {
    for (const step::Event& event : frame.lanes[lane].trace.events) {
      if (event.t <= frame.clock) rows.emplace_back(&event, lane);
    }
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.first->t > b.first->t; });
  if (rows.empty())
    return note("Nothing has happened yet. Crossings of cautions, hits and collisions are listed here.");
  const WithFont font(Font::small);
  ImGui::BeginChild("log", {0, 0}, ImGuiChildFlags_NavFlattened, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const float line = ImGui::GetFontSize();
  const float width = ImGui::GetContentRegionAvail().x;
  const bool wide = width > px(560);
  const glm::vec2 indent = wide ? glm::vec2(px(102), 0) : glm::vec2(px(20), line);
  const float wrap = std::max(width - indent.x, px(40));
  // Rows share one height, so that only those in view need be laid out; the latest few decide it.
  glm::vec2 size(width, line);
  for (const auto& row : std::span(rows).first(std::min<std::size_t>(rows.size(), 20))) {
    const float height = text_size(folded(event_sentence(*row.first, *frame.scene), wrap)).y;
    size.y = std::max(size.y, indent.y + height);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto [event, lane] = rows[static_cast<std::size_t>(i)];
      const std::string sentence = event_sentence(*event, *frame.scene);
      ImGui::PushID(i);
      if (hot_area(sentence, size, lane_name(frame, lane) + ": " + sentence + ". Click to go back there.")) {
        run.play(false);
        run.runner().seek(event->t);
      }
      ImGui::PopID();
      const glm::vec2 start = item_area().min;
      const std::string when = time_text(frame, event->t, 6);
      draw_swatch(start + glm::vec2(0, line / 2), px(14), lane_look(frame.lanes[lane].style), false);
      draw_text(start + glm::vec2(px(20), 0), wide ? when : when + " · " + lane_name(frame, lane),
                theme().muted, wide ? px(80) : size.x - px(20));
      const ImVec4 clip(start.x, start.y, start.x + size.x, start.y + size.y);
      ImGui::GetWindowDrawList()->AddText(nullptr, 0, im(start + indent),
                                          ImGui::IsItemHovered() ? theme().accent : theme().text,
                                          folded(sentence, wrap).c_str(), nullptr, 0, &clip);
    }
  }
  ImGui::EndChild();
}

}  // namespace phasebox::ui
