#include "ui/theme.hpp"

#include <algorithm>
#include <cmath>

#include "ui/context.hpp"
#include "ui/lanes.hpp"

namespace phasebox::ui {
namespace {

constexpr Color rgb(std::uint32_t value) {
  return 0xFF000000U | (value & 0xFFU) << 16U | (value & 0xFF00U) | (value >> 16U & 0xFFU);
}

constexpr Theme dark_theme{.dark = true,
                           .canvas = rgb(0x13161B),
                           .panel = rgb(0x1C2028),
                           .card = rgb(0x292E39),
                           .hover = rgb(0x38404E),
                           .border = rgb(0x333A47),
                           .grid = rgb(0x1F242C),
                           .text = rgb(0xE9ECF1),
                           .muted = rgb(0x9CA5B4),
                           .accent = rgb(0x56B4E9),
                           .selected = rgb(0x27507A),
                           .wall = rgb(0xAEB7C6),
                           .warning = rgb(0xF2C14E),
                           .danger = rgb(0xFF7A66),
                           .good = rgb(0x3DD1A0)};

constexpr Theme light_theme{.dark = false,
                            .canvas = rgb(0xFFFFFF),
                            .panel = rgb(0xF2F4F7),
                            .card = rgb(0xE2E6ED),
                            .hover = rgb(0xD0D7E2),
                            .border = rgb(0xCCD2DC),
                            .grid = rgb(0xECEFF3),
                            .text = rgb(0x171B22),
                            .muted = rgb(0x555F6E),
                            .accent = rgb(0x0072B2),
                            .selected = rgb(0xB5D8F2),
                            .wall = rgb(0x475162),
                            .warning = rgb(0x9A6700),
                            .danger = rgb(0xC7361F),
                            .good = rgb(0x007F5C)};

constexpr float body_size = 18;

void set_colors(ImGuiStyle& style, Color color, std::initializer_list<ImGuiCol> roles) {
  for (const ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(color);
}

void apply_colors(ImGuiStyle& style, const Theme& t) {
  set_colors(style, t.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set_colors(style, t.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set_colors(style, t.panel, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg});
  set_colors(style, t.dark ? mixed(t.panel, t.card, 0.35F) : t.canvas, {ImGuiCol_PopupBg});
  set_colors(style, 0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg});
  set_colors(style, t.card, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TableHeaderBg, ImGuiCol_Tab});
  set_colors(style, faded(t.card, 0.4F), {ImGuiCol_TableRowBgAlt});
  set_colors(style, t.hover,
             {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
              ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_TabHovered});
  set_colors(style, t.selected,
             {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
              ImGuiCol_TabSelected});
  set_colors(style, t.border,
             {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set_colors(style, t.accent,
             {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_NavCursor,
              ImGuiCol_PlotHistogram, ImGuiCol_TextLink});
  set_colors(style, faded(rgb(0), t.dark ? 0.55F : 0.3F), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

const Theme& theme_for(bool dark) { return dark ? dark_theme : light_theme; }

const Theme& theme() { return *Context::current().theme; }

float px(float length) { return length * Context::current().scale; }

void apply_style() {
  const auto whole = [](float x, float y) { return ImVec2(std::round(px(x)), std::round(px(y))); };
  ImGuiStyle& style = ImGui::GetStyle();
  style.FontSizeBase = std::round(px(body_size));
  style.WindowPadding = whole(12, 10);
  style.FramePadding = whole(10, 6);
  style.ItemSpacing = whole(8, 7);
  style.ItemInnerSpacing = whole(6, 4);
  style.CellPadding = whole(5, 3);
  style.IndentSpacing = px(16);
  style.ScrollbarSize = std::round(px(11));
  style.GrabMinSize = px(14);
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = style.ScrollbarRounding = px(6);
  style.PopupRounding = px(8);
  style.DisabledAlpha = 0.45F;
  style.HoverDelayShort = 0.35F;
  apply_colors(style, theme());
}

render::Dashes dashes_of(output::Dash dash, float width) {
  render::Dashes dashes{};
  const std::vector<double> pattern = output::dash_pattern(dash);
  if (pattern.empty()) return dashes;
  for (std::size_t i = 0; i < dashes.size(); ++i) {
    dashes.at(i) = px(width) * static_cast<float>(pattern[i % pattern.size()]);
  }
  return dashes;
}

render::Shape shape_of(output::Marker marker) {
  switch (marker) {
    case output::Marker::square: return render::Shape::square;
    case output::Marker::diamond: return render::Shape::diamond;
    case output::Marker::triangle: return render::Shape::triangle;
    case output::Marker::triangle_down: return render::Shape::triangle_down;
    case output::Marker::cross: return render::Shape::cross;
    case output::Marker::plus: return render::Shape::plus;
    default: return render::Shape::disc;
  }
}

LaneLook lane_look(int style) {
  const output::Series series = lane_series(style, theme().dark);
  return {rgb(series.color.value_or(0)), dashes_of(series.dash, 2), shape_of(series.marker)};
}

Color faded(Color color, float opacity) {
  const auto alpha = static_cast<Color>(static_cast<float>(color >> 24U) * std::clamp(opacity, 0.0F, 1.0F));
  return (color & 0xFFFFFFU) | alpha << 24U;
}

Color mixed(Color from, Color to, float share) {
  Color result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const auto channel = [shift](Color color) { return static_cast<float>(color >> shift & 0xFFU); };
    result |= static_cast<Color>(std::lround(std::lerp(channel(from), channel(to), share))) << shift;
  }
  return result;
}

Color faintest(Color color, float contrast) {
  // The contrast of the Web Content Accessibility Guidelines: a ratio of luminances, with some glare added.
  const auto brightness = [](Color of) {
    const auto light = [of](unsigned shift) {
      const float value = static_cast<float>(of >> shift & 0xFFU) / 255;
      return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
    };
    return 0.2126F * light(0) + 0.7152F * light(8) + 0.0722F * light(16) + 0.05F;
  };
  const float canvas = brightness(theme().canvas);
  for (int percent = 20; percent < 100; percent += 2) {
    const Color sunk = mixed(theme().canvas, color, static_cast<float>(percent) / 100);
    if (std::max(brightness(sunk) / canvas, canvas / brightness(sunk)) >= contrast) return sunk;
  }
  return color;
}

Color from_rgb(std::uint32_t value) { return rgb(value); }

WithFont::WithFont(Font font) {
  const Fonts& fonts = Context::current().fonts;
  const auto push = [](ImFont* face, float size) { ImGui::PushFont(face, std::round(px(size))); };
  switch (font) {
    case Font::body: push(fonts.regular, body_size); break;
    case Font::small: push(fonts.regular, 16); break;
    case Font::tiny: push(fonts.regular, 14.5F); break;
    case Font::strong: push(fonts.bold, body_size); break;
    case Font::heading: push(fonts.bold, 14.5F); break;
    case Font::subtitle: push(fonts.bold, 21); break;
    case Font::title: push(fonts.bold, 25); break;
    case Font::formula: push(fonts.regular, 21); break;
    case Font::code: push(fonts.mono, 18); break;
  }
}

WithFont::~WithFont() { ImGui::PopFont(); }

}  // namespace phasebox::ui
