#include "ui/check/verdict_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "output/units.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using Whose = diagnose::CodeLine::Whose;

void shade(glm::vec2 corner, glm::vec2 size, Color color) {
  ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), color, px(4));
}

/// A line that is too long wraps, clear of the word at its right.
void draw_code(const std::vector<diagnose::CodeLine>& lines) {
  if (lines.empty()) return;
  const WithFont font(Font::code);
  const float width = ImGui::GetContentRegionAvail().x;
  const float pad = std::round(px(4));
  const auto room_of = [&](const diagnose::CodeLine& line) {
    return width - 4 * pad - (line.whose == Whose::both ? 0 : px(42));
  };
  const auto height_of = [&](const diagnose::CodeLine& line) {
    return ImGui::CalcTextSize(line.text.c_str(), nullptr, false, room_of(line)).y + 2 * pad;
  };
  float height = 2 * pad;
  for (const diagnose::CodeLine& line : lines) height += height_of(line);
  glm::vec2 at = vec(ImGui::GetCursorScreenPos());
  shade(at, {width, height}, theme().canvas);
  at += pad;
  for (const diagnose::CodeLine& line : lines) {
    const bool yours = line.whose == Whose::yours;
    const Color color = yours ? theme().danger : line.whose == Whose::right ? theme().good : theme().muted;
    const glm::vec2 size(width - 2 * pad, height_of(line));
    if (yours) shade(at, size, faded(theme().danger, 0.12F));
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, im(glm::round(at + pad)), color, line.text.c_str(),
                                        nullptr, room_of(line));
    if (line.whose != Whose::both) {
      const WithFont small(Font::tiny);
      const char* const word = yours ? "yours" : "right";
      draw_text(at + glm::vec2(size.x - pad - text_size(word).x, pad + px(1)), word, color);
      name_area(word + (": " + line.text), {at, at + size});
    }
    at.y += size.y;
  }
  ImGui::Dummy({width, height + px(6)});
}

void draw_excerpt(const diagnose::Verdict& verdict) {
  const WithFont font(Font::small);
  const float width = ImGui::GetContentRegionAvail().x;
  const glm::vec2 size(width, ImGui::GetFontSize() + px(5));
  const auto draw_row = [&](const std::array<std::string, 5>& cells, Color color) {
    constexpr std::array edges{0.0F, 0.11F, 0.25F, 0.51F, 0.77F, 1.0F};
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const float room = width * (edges[i + 1] - edges[i]) - px(4);
      const float x = width * edges[i] + std::max(room - text_size(cells[i]).x, 0.0F);
      draw_text(corner + glm::vec2(x, px(2)), cells[i], color, room);
    }
    ImGui::Dummy(im(size));
  };
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  draw_row({"row", "t", "your " + verdict.excerpt.column, "right", "difference"}, theme().muted);
  const int digits = std::clamp(verdict.digits, 3, 6);
  for (const auto& [row, t, yours, right] : verdict.excerpt.rows) {
    const bool first_bad = row == verdict.first_bad_row;
    if (first_bad) shade(vec(ImGui::GetCursorScreenPos()), size, faded(theme().danger, 0.12F));
    draw_row({std::to_string(row), output::plain_number(t, 5), output::plain_number(yours, digits),
              output::plain_number(right, digits),
              row < verdict.first_bad_row ? "" : output::plain_number(yours - right, 2)},
             first_bad ? theme().danger : theme().text);
  }
  ImGui::PopStyleVar();
  ImGui::Dummy({0, px(4)});
}

}  // namespace

void draw_verdict(const diagnose::Verdict& verdict) {
  paragraph(base::printable(verdict.message), Font::small);
  name_item("Verdict");
  ImGui::Dummy({0, px(2)});
  for (const diagnose::Mistake& mistake : verdict.mistakes) draw_code(mistake.lines);
  if (!verdict.cost.empty()) {
    const bool is_slip = verdict.outcome == diagnose::Verdict::Outcome::mistake;
    paragraph(is_slip ? "What it costs" : "How close it comes", Font::strong, theme().accent);
    paragraph(verdict.cost, Font::small);
    ImGui::Dummy({0, px(2)});
  }
  if (!verdict.excerpt.rows.empty()) draw_excerpt(verdict);
}

}  // namespace phasebox::ui
