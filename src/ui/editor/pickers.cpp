#include "ui/editor/pickers.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "sim/styles.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// A slider's ends, for the size that stands at its middle.
SliderOptions span_about(double size, double value, scene::Range range) {
  if (range == scene::Range::fraction) return {0, 1};
  if (range == scene::Range::positive) return {size / 10, size * 10, true};
  return {range == scene::Range::any && value < 0 ? -2 * size : 0, 2 * size};
}

std::string color_text(Color color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color & 0xFFU, color >> 8U & 0xFFU, color >> 16U & 0xFFU);
}

std::optional<std::string> draw_palette() {
  std::optional<std::string> chosen;
  const float side = std::floor(px(19));
  for (int style = 0; style < sim::style_colors; ++style) {
    if (style > 0) ImGui::SameLine(0, px(3));
    const Color color = lane_look(style).color;
    if (hot_area("Swatch " + std::to_string(style + 1), {side, side}, {})) chosen = color_text(color);
    ImGui::GetWindowDrawList()->AddRectFilled(im(item_area().min), im(item_area().max), color, px(4));
  }
  return chosen;
}

}  // namespace

std::optional<std::string> slide_number(const std::string& label, double value, scene::Range range,
                                        float width) {
  // The span is kept until a value is typed that lies outside it. Its sign is that of the first value.
  float& middle = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID((label + " span").c_str()));
  const auto span = [&] { return span_about(std::abs(middle), middle, range); };
  const double slack = 0.01 * std::abs(value);
  if (middle == 0 || value + slack < span().min || value - slack > span().max)
    middle = value != 0 ? static_cast<float>(value) : 1;
  if (!bare_slider(label + " slider", value, span(), {width, ImGui::GetFrameHeight()}, "Drag to change it"))
    return std::nullopt;
  return number(value);
}

std::optional<std::string> pick_color(const std::string& text) {
  std::uint32_t rgb = 0;
  const bool given = text.size() == 7 && std::from_chars(&text[1], &text[7], rgb, 16).ptr == &text[7];
  const Color color = given ? from_rgb(rgb) : theme().hover;
  const bool pressed =
      button("Pick a colour", "Pick a colour", {.width = ImGui::GetFrameHeight(), .shown = " "});
  const Rect swatch = item_area().grown(-px(5));
  ImGui::GetWindowDrawList()->AddRectFilled(im(swatch.min), im(swatch.max), color, px(4));
  if (!begin_menu("colour", pressed)) return std::nullopt;

  std::optional<std::string> chosen = draw_palette();
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(color);
  std::array picked{parts.x, parts.y, parts.z};
  ImGui::SetNextItemWidth(px(239));
  if (ImGui::ColorPicker3("##picker", picked.data(),
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoInputs))
    chosen = color_text(ImGui::ColorConvertFloat4ToU32({picked[0], picked[1], picked[2], 1}));
  if (menu_item("No colour of its own", "A particle then takes its method's")) chosen = "";
  ImGui::EndPopup();
  return chosen;
}

}  // namespace phasebox::ui
