#include "ui/lab/coefficient_form.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "integrators/multistep.hpp"
#include "scene/limits.hpp"
#include "scene/multistep.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

constexpr std::size_t most_stages_added = 8;

/// A line of fields, after its name. `place(j)` is the row and the column of the draft that field j shows.
template <class Place>
bool draw_cells(MethodDraft& draft, const DraftCheck& check, const std::string& name, float margin,
                std::size_t count, const Place& place) {
  const float gap = px(3);
  const float width =
      std::max((ImGui::GetContentRegionAvail().x - margin) / static_cast<float>(count) - gap, px(34));
  draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(0, ImGui::GetStyle().FramePadding.y), name,
            theme().muted);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + margin);
  bool changed = false;
  for (std::size_t j = 0; j < count; ++j) {
    if (j > 0) ImGui::SameLine(0, gap);
    const std::pair<std::size_t, std::size_t> cell = place(j);
    changed |= text_field(fmt::format("{} {}", name, j + 1), draft.cells[cell.first][cell.second],
                          "A number or an expression, such as 2/3",
                          {.width = width, .font = Font::code, .hint = "0"})
                   .changed;
    if (check.cell == cell)
      ImGui::GetWindowDrawList()->AddRect(im(item_area().min), im(item_area().max), theme().danger, px(6), 0,
                                          px(1.6F));
  }
  return changed;
}

/// A root that breaks the root condition is a cross. One that is far out stands at the picture's edge.
void draw_roots(const integrators::Multistep& method) {
  constexpr double furthest = 3;
  const float radius = px(32);
  hot_area("Roots", {ImGui::GetContentRegionAvail().x, 2 * radius + px(20)},
           "The roots of Σ αⱼ zʲ. None may lie outside the unit circle, or be repeated on it.");
  const Rect area = item_area();
  const glm::vec2 middle = area.center();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine({area.min.x, middle.y}, {area.max.x, middle.y}, theme().border);
  list.AddCircleFilled(im(middle), radius, faded(theme().good, 0.12F));
  list.AddCircle(im(middle), radius, theme().muted, 0, px(1.2F));
  const WithFont font(Font::small);
  draw_text(area.min, "The roots, and |z| = 1", theme().muted);
  const auto offender = method.offending_root();
  for (const std::complex<double> z : method.roots()) {
    const glm::vec2 at = middle + radius * glm::vec2(std::clamp(z.real(), -furthest, furthest),
                                                     -std::clamp(z.imag(), -1.2, 1.2));
    const float arm = px(4);
    if (offender && std::abs(z) > std::abs(*offender) - 1e-6) {
      list.AddLine(im(at - arm), im(at + arm), theme().danger, px(2));
      list.AddLine(im(at + glm::vec2(arm, -arm)), im(at + glm::vec2(-arm, arm)), theme().danger, px(2));
    } else {
      list.AddCircleFilled(im(at), arm, theme().text);
    }
  }
}

bool draw_starter(MethodDraft& draft, const scene::Scene& scene) {
  std::vector<std::string> ids{std::string(scene::Multistep::exact)};
  for (const integrators::Method& method : integrators::builtin_methods()) {
    if (!integrators::why_no_starter(method)) ids.push_back(method.id);
  }
  for (const scene::Tableau& tableau : scene.tableaus) ids.push_back(tableau.name);
  auto index = static_cast<std::size_t>(std::ranges::find(ids, draft.start) - ids.begin());
  if (index == ids.size()) ids.push_back(draft.start);
  note("Its first steps are taken by");
  if (!choice("Starter", index, ids, "It starts again after an impact, an edit or a change of h"))
    return false;
  draft.start = ids[index];
  return true;
}

}  // namespace

bool draw_tableau(MethodDraft& draft, const DraftCheck& check) {
  const std::size_t stages = draft.stages();
  bool changed = false;
  for (std::size_t i = 0; i <= stages; ++i) {
    if (i == stages) ImGui::Separator();
    changed |= draw_cells(draft, check, i < stages ? fmt::format("a{}", i + 1) : "b", px(26), stages,
                          [&](std::size_t j) { return std::pair(i, j); });
  }
  paragraph(check.mistake, Font::small, theme().danger);
  const WithFont font(Font::small);
  const bool more = button("Add a stage", "One more row and column", {.enabled = stages < most_stages_added});
  ImGui::SameLine();
  const bool fewer = button("Remove a stage", "Drop the last row and column", {.enabled = stages > 1});
  if (more || fewer) draft.set_stages(more ? stages + 1 : stages - 1);
  return changed || more || fewer;
}

bool draw_multistep(MethodDraft& draft, const DraftCheck& check, const scene::Scene& scene) {
  const std::size_t count = draft.cells.front().size();
  const float margin = px(52);
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos()) + glm::vec2(margin + px(8), 0);
  draw_text(corner, "α, of u", theme().muted);
  draw_text(corner + glm::vec2((ImGui::GetContentRegionAvail().x - margin) / 2, 0), "β, of h f",
            theme().muted);
  ImGui::Dummy({0, ImGui::GetFontSize()});
  bool changed = false;
  for (std::size_t j = 0; j < count; ++j) {
    changed |= draw_cells(draft, check, j == 0 ? "n" : fmt::format("n + {}", j), margin, 2,
                          [&](std::size_t row) { return std::pair(row, j); });
  }
  paragraph(check.mistake, Font::small, theme().danger);
  {
    const WithFont font(Font::small);
    const bool more =
        button("Add a step", "Reach one step further back", {.enabled = count <= scene::limits::steps});
    ImGui::SameLine();
    const bool fewer = button("Remove a step", "Drop the oldest", {.enabled = count > 2});
    for (std::vector<std::string>& row : draft.cells) {
      if (more) row.insert(row.begin(), "0");
      if (fewer) row.erase(row.begin());
    }
    changed |= more || fewer;
  }
  if (count > 2) changed |= draw_starter(draft, scene);
  if (check.method) draw_roots(*check.method->multistep);
  return changed;
}

}  // namespace phasebox::ui
