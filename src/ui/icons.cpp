#include "ui/icons.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace phasebox::ui {
namespace {

using IconPath = std::vector<glm::vec2>;

/// In design lengths from the icon's middle, with y downwards.
struct Icon {
  std::vector<IconPath> lines;
  std::vector<IconPath> solids;  ///< Convex, and clockwise.
  IconPath dots;
  float dot_radius = 2.4F;
};

const std::map<std::string_view, Icon>& icons() {
  static const std::map<std::string_view, Icon> all{
      {"Reset", {.lines = {{{-5.5, -7}, {-5.5, 7}}}, .solids = {{{6, -7}, {6, 7}, {-4, 0}}}}},
      {"Back", {.lines = {{{3.5, -7}, {-3.5, 0}, {3.5, 7}}}}},
      {"Step", {.lines = {{{-3.5, -7}, {3.5, 0}, {-3.5, 7}}}}},
      {"Play", {.solids = {{{-5, -8}, {8, 0}, {-5, 8}}}}},
      {"Pause", {.solids = {{{-6, -7}, {-2, -7}, {-2, 7}, {-6, 7}}, {{2, -7}, {6, -7}, {6, 7}, {2, 7}}}}},
      {"Grab",
       {.lines = {{{-3, 9}, {-8, 1}, {-7, -1}, {-4, 2}, {-4, -7}},
                  {{-0.5, -9}, {-0.5, -1}},
                  {{3, -8}, {3, -1}},
                  {{6.5, -5.5}, {6.5, 4}, {4.5, 9}, {-3, 9}}}}},
      {"Select", {.lines = {{{-5, -9}, {7, 2}, {2, 2.5}, {4.5, 8}, {2, 9}, {-1, 4}, {-5, 7}, {-5, -9}}}}},
      {"Particle", {.dots = {{0, 0}}, .dot_radius = 5.5F}},
      {"Spring",
       {.lines = {{{-10, 0}, {-7.5, 0}, {-5, -6}, {-1.7, 6}, {1.7, -6}, {5, 6}, {7.5, 0}, {10, 0}}}}},
      {"Rod", {.lines = {{{-7, 7}, {7, -7}}}, .dots = {{-7, 7}, {7, -7}}, .dot_radius = 3}},
      {"Rope",
       {.lines = {{{-7, -5}, {-5, 1}, {-2, 5}, {2, 5}, {5, 1}, {7, -5}}},
        .dots = {{-7, -5}, {7, -5}},
        .dot_radius = 2.5}},
      {"Wire",
       {.lines = {{{-9, -8}, {-6, 0}, {-3, 5}, {0, 6.5}, {3, 5}, {6, 0}, {9, -8}}},
        .dots = {{6, 0}},
        .dot_radius = 3.4F}},
      {"Wall",
       {.lines = {{{-10, -3}, {10, -3}}, {{-4, -3}, {-8, 5}}, {{2, -3}, {-2, 5}}, {{8, -3}, {4, 5}}}}},
      {"Solid ball", {.dots = {{0, 0}}, .dot_radius = 8.5F}},
      {"Hollow ball",
       {.lines = {{{9, 0},
                   {7.8, 4.5},
                   {4.5, 7.8},
                   {0, 9},
                   {-4.5, 7.8},
                   {-7.8, 4.5},
                   {-9, 0},
                   {-7.8, -4.5},
                   {-4.5, -7.8},
                   {0, -9},
                   {4.5, -7.8},
                   {7.8, -4.5},
                   {9, 0}}},
        .dots = {{0, 4}},
        .dot_radius = 2.5F}},
      {"Moving wall",
       {.lines = {{{0, -9}, {0, 9}}, {{-5, -4}, {-9, 0}, {-5, 4}}, {{5, -4}, {9, 0}, {5, 4}}}}},
      {"Carried particle",
       {.lines = {{{-6, -4}, {-10, 0}, {-6, 4}}, {{6, -4}, {10, 0}, {6, 4}}},
        .dots = {{0, 0}},
        .dot_radius = 3.5F}},
      {"Pin", {.lines = {{{0, -4}, {0, 9}}}, .dots = {{0, -4}}, .dot_radius = 4.5F}},
      {"Chain",
       {.lines = {{{-8, -5}, {-3, 4}, {3, 4}, {8, -5}}}, .dots = {{-8, -5}, {-3, 4}, {3, 4}, {8, -5}}}},
      {"Cloth",
       {.lines = {{{-7, -7}, {7, -7}, {7, 7}, {-7, 7}, {-7, -7}}, {{0, -7}, {0, 7}}, {{-7, 0}, {7, 0}}}}},
      {"Erase", {.lines = {{{8, 8}, {-4, 8}, {-8, 3}, {2, -8}, {9, -1}, {0, 8}}, {{-4, -1.5}, {3, 5}}}}},
      {"More tools", {.dots = {{-6.5, 0}, {0, 0}, {6.5, 0}}, .dot_radius = 1.9F}},
      {"Enlarge", {.lines = {{{-4.5, 4.5}, {4.5, -4.5}}, {{-2, -4.5}, {4.5, -4.5}, {4.5, 2}}}}},
      {"Shrink", {.lines = {{{4.5, -4.5}, {-4.5, 4.5}}, {{2, 4.5}, {-4.5, 4.5}, {-4.5, -2}}}}},
      {"Fold", {.lines = {{{-6, 3}, {0, -3}, {6, 3}}}}},
      {"Unfold", {.lines = {{{-6, -3}, {0, 3}, {6, -3}}}}},
      {"Folded", {.lines = {{{-2.5, -5.5}, {3, 0}, {-2.5, 5.5}}}}}};
  return all;
}

}  // namespace

void draw_icon(std::string_view name, glm::vec2 center, Color color) {
  const auto found = icons().find(name);
  if (found == icons().end()) {
    const WithFont font(Font::strong);
    return draw_text(center - text_size(name.substr(0, 1)) / 2.0F, name.substr(0, 1), color);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto trace = [&](const IconPath& path) {
    for (const glm::vec2 point : path) list.PathLineTo(im(center + point * px(1)));
  };
  const Icon& icon = found->second;
  for (const IconPath& line : icon.lines) {
    const bool closed = line.front() == line.back();
    trace({line.begin(), line.end() - (closed ? 1 : 0)});
    list.PathStroke(color, closed ? ImDrawFlags_Closed : 0, px(1.7F));
  }
  for (const IconPath& solid : icon.solids) {
    trace(solid);
    list.PathFillConvex(color);
  }
  for (const glm::vec2 dot : icon.dots)
    list.AddCircleFilled(im(center + dot * px(1)), px(icon.dot_radius), color);
}

bool icon_button(std::string_view label, std::string_view tip, ButtonOptions options) {
  if (options.width == 0) options.width = ImGui::GetFrameHeight();
  options.shown = " ";
  const bool pressed = button(label, tip, options);
  const bool quiet = options.flat && !options.on && !ImGui::IsItemHovered();
  draw_icon(label, item_area().center(),
            faded(quiet ? theme().muted : theme().text, options.enabled ? 1 : 0.4F));
  return pressed;
}

}  // namespace phasebox::ui
