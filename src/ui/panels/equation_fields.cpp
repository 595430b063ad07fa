#include "ui/panels/equation_fields.hpp"

#include <algorithm>

namespace phasebox::ui {
namespace {

void follow_if_room(float width) {
  const float gap = px(12);
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  if (item_area().max.x + gap + width <= right) ImGui::SameLine(0, gap);
}

/// As wide as its text, within reason.
bool small_field(std::string_view label, const std::string& words, std::string& text, std::string_view tip,
                 bool beside) {
  const WithFont font(Font::small);
  const float room = std::max(ImGui::GetContentRegionAvail().x - text_size(words).x - px(8), px(56));
  const float width = std::clamp(text_size(text).x + px(22), px(56), room);
  return labelled_field(label, words, text, tip, {.width = width, .font = Font::small}, beside).finished;
}

}  // namespace

FieldResult labelled_field(std::string_view label, std::string_view words, std::string& text,
                           std::string_view tip, const FieldOptions& options, bool beside) {
  const WithFont font(Font::small);
  if (beside) follow_if_room(text_size(words).x + px(6) + options.width);
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, theme().muted);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
  ImGui::SameLine(0, px(6));
  return text_field(label, text, tip, options);
}

bool draw_starts(scene::EquationLine& line, const scene::LeftSide& left, double time) {
  const std::string at = "(" + number(time, 6) + ") =";
  const std::string name = left.formula.name + (left.is_row ? "[i]" : "");
  const char* const tip = left.is_row ? "At the start: a number, or a formula of i and the sliders"
                                      : "At the start: a number, or a formula of the sliders";
  const bool finished = small_field("Start", name + at, line.value, tip, false);
  return (left.order > 1 && small_field("Starting velocity", name + "'" + at, line.velocity, tip, true)) ||
         finished;
}

bool draw_row_shape(scene::EquationLine& line, const scene::LeftSide& left) {
  const std::string& name = left.formula.name;
  bool finished =
      small_field("Count", "count", line.count, "How many there are; i runs from 0 to one less", true);
  if (!line.periodic) {
    finished |= small_field("First end", name + "[−1] =", line.ends[0],
                            "What lies before the first: a number or a formula", true);
    finished |= small_field("Last end", name + "[count] =", line.ends[1],
                            "What lies after the last: a number or a formula", true);
  }
  const WithFont font(Font::small);
  follow_if_room(px(96));
  return checkbox("Periodic", line.periodic, "Close the row into a ring") || finished;
}

}  // namespace phasebox::ui
