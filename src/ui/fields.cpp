// The controls that take a number or a text.

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/number.hpp"
#include "ui/context.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool on_log_scale(const SliderOptions& options) { return options.logarithmic && options.min > 0; }

float share_of(double value, const SliderOptions& options) {
  const double share = on_log_scale(options)
                           ? std::log(value / options.min) / std::log(options.max / options.min)
                           : (value - options.min) / (options.max - options.min);
  return share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
}

/// Rounded to what the value's label shows, so that a dragged value can be typed in again.
double value_at(float share, const SliderOptions& options) {
  if (share <= 0) return options.min;
  if (share >= 1) return options.max;
  double value = options.min * std::pow(options.max / options.min, share);
  if (!on_log_scale(options)) {
    const double grain = std::pow(10.0, std::floor(std::log10((options.max - options.min) / 100)));
    value = grain * std::round(std::lerp(options.min, options.max, double{share}) / grain);
  }
  return base::parse_number(number(value, on_log_scale(options) ? 3 : 10)).value_or(options.min);
}

/// Call after a field. Enter leaves one, and the next keys would then be shortcuts; not so after a mistake.
void keep_keys_if_wrong(bool entered, bool wrong) {
  auto& last = Context::current().entered;
  const int now = ImGui::GetFrameCount();
  if (entered) last = {ImGui::GetItemID(), now};
  // Some mistakes are found only when the text is used, and are shown a frame later.
  if (!wrong || last.id != ImGui::GetItemID() || now > last.frame + 1) return;
  ImGui::ActivateItemByID(last.id);
  GImGui->NavNextActivateFlags = ImGuiActivateFlags_PreferInput | ImGuiActivateFlags_TryToPreserveState;
  last = {.keeps_keys_until = now + 2};
}

bool left_by_enter() {
  return ImGui::IsItemDeactivated() &&
         (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
}

/// A step of 1/60 is shown as that, and not as 0.01667.
std::string value_text(double value, const SliderOptions& options) {
  if (value == 0 && !options.zero.empty()) return std::string(options.zero);
  const double parts = std::round(1 / value);
  const bool fraction = options.logarithmic && value > 1e-5 && 1 / parts == value &&
                        base::parse_number(number(value, 12)) != value;
  return fraction ? "1/" + number(parts, 6) : setting_text(value);
}

void start_typing(ImGuiID id, double value) {
  auto& state = Context::current().slider;
  state.typing = id;
  state.fresh = true;
  state.text = base::format_number(value);
}

std::optional<double> type_value(std::string_view name, float width) {
  auto& state = Context::current().slider;
  if (state.fresh) ImGui::SetKeyboardFocusHere();
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(1));
  ImGui::PushStyleColor(ImGuiCol_Text, parse_number(state.text) ? theme().text : theme().danger);
  ImGui::SetNextItemWidth(width);
  // A mistyped number is given back to be mended, not replaced.
  ImGui::InputText("##typed", &state.text, parse_number(state.text) ? ImGuiInputTextFlags_AutoSelectAll : 0);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  name_item(name);
  // A menu that is still closing takes the keyboard back, so it may have to ask again.
  state.fresh = state.fresh && !ImGui::IsItemActive();
  const bool mistyped = left_by_enter() && !parse_number(state.text);
  keep_keys_if_wrong(mistyped, mistyped);
  if (mistyped || !ImGui::IsItemDeactivated()) return std::nullopt;
  state.typing = 0;
  return ImGui::IsKeyPressed(ImGuiKey_Escape) ? std::nullopt : parse_number(state.text);
}

/// The line above a slider's track. Returns a value once it has been typed.
std::optional<double> label_and_value(std::string_view label, double value, const SliderOptions& options) {
  auto& state = Context::current().slider;
  const ImGuiID id = ImGui::GetID("value");
  const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string name = std::string(label) + " value";
  const std::string shown =
      value_text(value, options) + (options.unit.empty() ? "" : " ") + std::string(options.unit);
  const bool typing = state.typing == id;
  const float value_width = typing ? std::min(px(120), width) : text_size(shown).x + px(12);
  const std::string_view words = options.shown.empty() ? label : options.shown;
  draw_text(start + glm::vec2(0, px(1)), words, theme().muted, width - value_width);
  ImGui::SetCursorScreenPos({start.x + width - value_width, start.y});
  if (typing) return type_value(name, value_width);
  if (hot_area(name, {value_width, ImGui::GetFontSize() + px(2)}, "Click to type a value"))
    start_typing(id, value);
  const Rect area = item_area();
  if (ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max + glm::vec2(px(5), 0)), theme().hover,
                                              px(4));
  }
  draw_text({area.max.x - text_size(shown).x, start.y + px(1)}, shown, theme().text);
  return std::nullopt;
}

/// On the last track: the limit, and the value that the ghost ran with.
void draw_slider_marks(double value, const SliderOptions& options) {
  if (options.mark) mark_track(share_of(*options.mark, options), theme().danger);
  if (!options.was || *options.was == value) return;
  const float share = share_of(*options.was, options);
  mark_track(share, theme().muted);
  const WithFont font(Font::tiny);
  const Rect area = item_area();
  const std::string text = "was " + value_text(*options.was, options);
  const float room = std::max(area.size().x - text_size(text).x, 0.0F);
  const float left = std::clamp(share * area.size().x - text_size(text).x / 2, 0.0F, room);
  draw_text({area.min.x + left, area.max.y - px(2)}, text, theme().muted);
  name_area(text, area);
}

std::optional<double> slider_menu(double value, const SliderOptions& options) {
  const ImGuiID field = ImGui::GetID("value");
  if (!begin_context_menu("slider")) return std::nullopt;
  std::optional<double> chosen;
  if (menu_item("Type a value", "Any number, also beyond the slider's ends")) start_typing(field, value);
  const auto offer = [&](const char* name, std::optional<double> other) {
    if (other && menu_item(name, {}, value_text(*other, options), false, *other != value)) chosen = other;
  };
  offer("Back to what it was", options.was);
  offer("Back to the scene's value", options.usual);
  ImGui::EndPopup();
  return chosen;
}

/// Where each line of a field's text begins, if it wraps at this width.
std::vector<std::size_t> line_starts(std::string_view text, float wrap) {
  std::vector<std::size_t> starts{0};
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const char* fits =
        ImGui::GetFont()->CalcWordWrapPosition(ImGui::GetFontSize(), &text[at], &text[at] + (end - at), wrap);
    const std::size_t next = text.find_first_not_of(' ', static_cast<std::size_t>(fits - text.data()));
    at = next >= end ? end + 1 : std::max(next, at + 1);
    if (at <= text.size()) starts.push_back(at);
  }
  return starts;
}

/// Where a byte of a field's text is drawn, from the start of the text.
glm::vec2 place_in(std::string_view text, std::size_t offset, float wrap) {
  const std::vector<std::size_t> starts = line_starts(text, wrap);
  const auto line = std::ranges::upper_bound(starts, offset) - 1;
  return {text_size(text.substr(*line, offset - *line)).x,
          static_cast<float>(line - starts.begin()) * ImGui::GetFontSize()};
}

/// Dear ImGui keeps room for a scroll bar.
float wrap_within(float width) {
  constexpr int wraps = ImGuiInputTextFlags_WordWrap;  // The page's older version does not.
  if (wraps == 0) return FLT_MAX;
  return width - ImGui::GetStyle().FramePadding.x - ImGui::GetStyle().ScrollbarSize;
}

/// One line that wraps. Enter ends it.
bool wrapping_field(std::string& text, float width, std::string_view hint) {
  const auto lines = static_cast<float>(line_starts(text, wrap_within(width)).size());
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const auto flags = ImGuiInputTextFlags_WordWrap | ImGuiInputTextFlags_CtrlEnterForNewLine;
  const auto no_new_line = [](ImGuiInputTextCallbackData* typed) {
    if (typed->EventChar == '\n') typed->EventChar = ' ';
    return 0;
  };
  const glm::vec2 size(width, (lines - 1) * ImGui::GetFontSize() + ImGui::GetFrameHeight());
  // The field is a window of its own, whose background could hide the hint and the mark of a mistake.
  ImGui::GetWindowDrawList()->AddRectFilled(
      im(corner), im(corner + size), ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, IM_COL32_BLACK_TRANS);
  const bool changed = ImGui::InputTextMultiline("##field", &text, im(size),
                                                 flags | ImGuiInputTextFlags_CallbackCharFilter, no_new_line);
  ImGui::PopStyleColor();
  if (text.empty())
    draw_text(corner + vec(ImGui::GetStyle().FramePadding), hint, theme().muted, wrap_within(width));
  return changed;
}

void mark_mistake(std::string_view text, const Mistake& mistake, ImGuiID field, float wrap) {
  const Rect area = item_area();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(im(area.min), im(area.max), theme().danger, px(6), 0, px(1.2F));
  if (mistake.length == 0 && mistake.offset == 0) return;
  glm::vec2 origin = area.min + vec(ImGui::GetStyle().FramePadding);
  if (const ImGuiInputTextState* state = ImGui::GetInputTextState(field)) origin -= vec(state->Scroll);
  const std::size_t offset = std::min(mistake.offset, text.size());
  std::string_view wrong = text.substr(offset, mistake.length);
  wrong = wrong.substr(0, wrong.find('\n'));
  const glm::vec2 from = origin + place_in(text, offset, wrap);
  const glm::vec2 to = from + glm::vec2(std::max(text_size(wrong).x, px(8)), ImGui::GetFontSize());
  list.PushClipRect(im(area.min), im(area.max), true);
  list.AddRectFilled(im(from), im(to), faded(theme().danger, 0.25F));
  list.AddRectFilled({from.x, to.y}, {to.x, to.y + px(2)}, theme().danger);
  list.PopClipRect();
}

}  // namespace

bool track(std::string_view label, float& share, glm::vec2 size, std::string_view tip) {
  hot_area(label, size, tip);
  const Rect area = item_area();
  const float knob = px(8);
  const float left = area.min.x + knob;
  const float length = std::max(area.size().x - 2 * knob, 1.0F);
  const float before = share;
  bool moved = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (moved) share = (ImGui::GetMousePos().x - left) / length;
  if (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible) {
    for (const ImGuiKey key : {ImGuiKey_LeftArrow, ImGuiKey_RightArrow}) {
      ImGui::SetKeyOwner(key, ImGui::GetItemID());
      if (ImGui::IsKeyPressed(key)) share += key == ImGuiKey_LeftArrow ? -0.02F : 0.02F;
    }
    moved = moved || share != before;
  }
  share = std::clamp(share, 0.0F, 1.0F);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 at(left + share * length, std::round(area.center().y));
  const float half = px(2.5F);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  list.AddRectFilled({area.min.x, at.y - half}, {area.max.x, at.y + half}, theme().hover, half);
  list.AddRectFilled({area.min.x, at.y - half}, {at.x, at.y + half}, ImGui::GetColorU32(theme().accent),
                     half);
  if (lit) list.AddCircleFilled(im(at), knob + px(3), faded(theme().accent, 0.3F));
  list.AddCircleFilled(im(at), knob, ImGui::GetColorU32(theme().dark ? theme().text : theme().accent));
  return moved;
}

void mark_track(float share, Color color) {
  const Rect area = item_area();
  const float x = std::round(std::lerp(area.min.x + px(8), area.max.x - px(8), share));
  const float y = area.center().y;
  ImGui::GetWindowDrawList()->AddRectFilled({x - px(1), y - px(7)}, {x + px(1), y + px(7)}, color, px(1));
}

bool bare_slider(std::string_view label, double& value, const SliderOptions& options, glm::vec2 size,
                 std::string_view tip) {
  float share = share_of(value, options);
  if (!track(label, share, size, tip) || !(options.max > options.min)) return false;
  // The caller's value may lag behind the mouse by some frames; each new one is reported once.
  double& sent = Context::current().slider.sent;
  const double dragged = share == 0 && !options.zero.empty() ? 0 : value_at(share, options);
  if (!ImGui::IsItemActivated() && ImGui::IsItemActive() && dragged == sent) return false;
  value = sent = dragged;
  return true;
}

bool slider(std::string_view label, double& value, const SliderOptions& options, std::string_view tip) {
  if (Context::current().slider.in_table) ImGui::TableNextColumn();
  ImGui::PushID(id_of(label));
  ImGui::BeginGroup();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const float width = ImGui::GetContentRegionAvail().x;
  std::optional<double> chosen = label_and_value(label, value, options);
  if (double dragged = value; bare_slider(label, dragged, options, {width, std::round(px(20))}, tip))
    chosen = dragged;
  draw_slider_marks(value, options);
  if (options.usual) ImGui::Dummy({width, std::round(px(7))});  // Room for "was".
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  if (const std::optional<double> picked = slider_menu(value, options)) chosen = picked;
  ImGui::PopID();
  if (!chosen || *chosen == value) return false;
  value = *chosen;
  return true;
}

FieldResult text_field(std::string_view label, std::string& text, std::string_view tip,
                       const FieldOptions& options) {
  Context::current().fonts.want(text);
  FieldResult result;
  ImGui::PushID(id_of(label));
  {
    const WithFont font(options.font);
    const float width = options.width > 0 ? options.width : ImGui::GetContentRegionAvail().x;
    if (options.lines > 1) {
      const float height =
          static_cast<float>(options.lines - 1) * ImGui::GetFontSize() + ImGui::GetFrameHeight();
      const ImGuiInputTextFlags flags = options.font == Font::code ? 0 : ImGuiInputTextFlags_WordWrap;
      // Dear ImGui's own Escape would take back all that was typed.
      if (ImGui::GetActiveID() == ImGui::GetID("##field") && ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::ClearActiveID();
      result.changed = ImGui::InputTextMultiline("##field", &text, {width, height}, flags);
    } else {
      ImGui::SetNextItemWidth(width);
      result.changed = options.wraps
                           ? wrapping_field(text, width, options.hint)
                           : ImGui::InputTextWithHint("##field", std::string(options.hint).c_str(), &text);
      result.entered = left_by_enter();
      keep_keys_if_wrong(result.entered, options.wrong || options.mistake);
    }
    result.finished = result.entered || ImGui::IsItemDeactivatedAfterEdit();
    result.active = ImGui::IsItemActive();
    // Dear ImGui lets go of the keys for a frame when text wraps anew, and they would then be shortcuts.
    if (result.active) GImGui->PlatformImeData.WantTextInput = true;
    name_item(label);
    if (!options.mistake) tooltip(tip);  // It would cover the message.
    if (options.mistake)
      mark_mistake(text, *options.mistake, ImGui::GetID("##field"),
                   options.wraps ? wrap_within(width) : FLT_MAX);
  }
  ImGui::PopID();
  if (options.mistake) paragraph(options.mistake->message, Font::small, theme().danger);
  return result;
}

std::optional<double> parse_number(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<double> above = base::parse_number(text.substr(0, slash));
  if (slash == std::string_view::npos) return above;
  const std::optional<double> below = base::parse_number(text.substr(slash + 1));
  if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
  return *above / *below;
}

}  // namespace phasebox::ui
