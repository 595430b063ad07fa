// The Steps tab.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/csv.hpp"
#include "output/units.hpp"
#include "plots/axes.hpp"
#include "plots/lanes.hpp"
#include "plots/step_table.hpp"
#include "scene/particles.hpp"
#include "scene/variables.hpp"
#include "sim/runner.hpp"
#include "ui/plots/tabs.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Six decimals line up in a column. A number that they would not show, or show too long, gets its power of
/// ten.
std::string table_cell(const std::vector<double>& row, std::size_t column) {
  const double size = column == 5 ? std::abs(row[2]) : std::max(std::abs(row[2]), std::abs(row[column]));
  const double value = column == 5 || column == 2 ? output::without_rounding(row[column], size) : row[column];
  if (std::isnan(value)) return "–";
  if (column < 2) return output::plain_number(value, 9);
  if (value != 0 && (std::abs(value) < 1e-3 || std::abs(value) >= 1e5)) return output::plain_number(value, 4);
  return fmt::format("{}{:.6f}", value < 0 ? "−" : "", std::abs(value));
}

/// Right-aligned; n and t get less room than the rest.
void draw_table_row(glm::vec2 corner, float width, const std::vector<std::string>& cells, Color color) {
  const float unit = width / (static_cast<float>(cells.size()) - 0.8F);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const float room = unit * (i == 0 ? 0.5F : i == 1 ? 0.7F : 1);
    draw_text(corner + glm::vec2(std::max(room - text_size(cells[i]).x - px(6), 0.0F), 0), cells[i], color,
              room);
    corner.x += room;
  }
}

void draw_table_rows(const plots::StepTable& table, Run& run, float width) {
  ImGui::BeginChild("steps", {0, 0}, ImGuiChildFlags_NavFlattened, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const bool at_end = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(table.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const std::vector<double> row = table.row(static_cast<std::size_t>(i));
      std::vector<std::string> cells(row.size());
      for (std::size_t column = 0; column < row.size(); ++column) cells[column] = table_cell(row, column);
      ImGui::PushID(i);
      if (hot_area("Step " + cells[0] + ": " + cells[2], {width, ImGui::GetFontSize() + px(2)}, "")) {
        run.play(false);
        run.runner().seek(row[1]);
      }
      ImGui::PopID();
      if (ImGui::IsItemHovered() || i + 1 == static_cast<int>(table.size()))
        ImGui::GetWindowDrawList()->AddRectFilled(im(item_area().min), im(item_area().max), theme().card,
                                                  px(4));
      draw_table_row(item_area().min + glm::vec2(0, px(1)), width, cells, theme().text);
    }
  }
  ImGui::PopStyleVar();
  // It follows the run until it is scrolled back.
  if (at_end) ImGui::SetScrollHereY(1);
  ImGui::EndChild();
}

}  // namespace

void draw_step_table(Run& run, Viewer& viewer) {
  const sim::Frame& frame = run.frame();
  const std::vector<std::string> names = scene::focus_names(run.scene());
  if (names.empty() || (!frame.focus && scene::focus_variables(run.scene()).empty()))
    return note("Nothing moves in this scene.");
  const int axis = plots::followed_axis(frame, plots::axes_of(run.scene(), viewer.view, "steps"));
  const plots::StepTable table(frame, run.selected_lane, axis);
  const WithFont font(Font::small);
  const float side = px(92);
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const float width = ImGui::GetContentRegionAvail().x - side - px(8);

  ImGui::BeginChild("table", {width, 0}, ImGuiChildFlags_NavFlattened, ImGuiWindowFlags_NoScrollbar);
  const float columns = width - ImGui::GetStyle().ScrollbarSize - px(2);
  draw_table_row(corner, columns, table.headings(), theme().muted);
  hot_area("Headings", {columns, ImGui::GetFontSize()},
           "The error is the method's value minus the true one. Click a row to go to that step");
  draw_table_rows(table, run, columns);
  ImGui::EndChild();

  ImGui::SameLine(0, px(8));
  ImGui::BeginChild("whose", {0, 0}, ImGuiChildFlags_NavFlattened, ImGuiWindowFlags_NoScrollbar);
  if (button("Copy", "Copy the table, with every digit, for a spreadsheet", {.width = -1}))
    ImGui::SetClipboardText(table.text(base::user_writes_decimal_commas()).c_str());
  if (names.size() > 1 && button("Coordinate", "List the next coordinate",
                                 {.width = -1, .shown = "along " + names[static_cast<std::size_t>(axis)]}))
    viewer.view.axes["steps"].coordinate = names[static_cast<std::size_t>(axis + 1) % names.size()];
  paragraph(plots::lane_name(frame, run.selected_lane), Font::tiny, lane_look(run.lane().style).color);
  if (frame.focus && frame.shape->radii.size() > 1)
    paragraph(scene::particle_name(run.scene(), *frame.focus), Font::tiny, theme().muted);
  ImGui::EndChild();
}

}  // namespace phasebox::ui
