#include "app/browser/input.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <string>
#include <utility>

namespace phasebox::app {
namespace {

ImVec2 place_of(const emscripten::val& event) { return {event["x"].as<float>(), event["y"].as<float>()}; }

void press(const emscripten::val& event) {
  ImGuiIO& io = ImGui::GetIO();
  const auto name = event["name"].as<std::string>();
  for (int i = ImGuiKey_NamedKey_BEGIN; i < ImGuiKey_GamepadStart; ++i) {
    const auto key = static_cast<ImGuiKey>(i);
    if (name == ImGui::GetKeyName(key)) io.AddKeyEvent(key, event["down"].as<bool>());
  }
}

void hold_modifiers(const emscripten::val& event) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, event["ctrl"].as<bool>());
  io.AddKeyEvent(ImGuiMod_Shift, event["shift"].as<bool>());
  io.AddKeyEvent(ImGuiMod_Alt, event["alt"].as<bool>());
  io.AddKeyEvent(ImGuiMod_Super, event["meta"].as<bool>());
}

/// The panel that the wheel would scroll there.
ImGuiWindow* scrolling_panel_at(ImVec2 place) {
  ImGuiWindow* window = nullptr;
  ImGui::FindHoveredWindowEx(place, true, &window, nullptr);
  while (window != nullptr &&
         (window->ScrollMax.y == 0 || (window->Flags & ImGuiWindowFlags_NoScrollWithMouse) != 0))
    window = (window->Flags & ImGuiWindowFlags_ChildWindow) != 0 ? window->ParentWindow : nullptr;
  return window;
}

}  // namespace

void BrowserInput::take(const emscripten::val& event) {
  ImGuiIO& io = ImGui::GetIO();
  const auto kind = event["kind"].as<std::string>();
  if (kind == "move") {
    io.AddMouseSourceEvent(event["touch"].as<bool>() ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
    io.AddMousePosEvent(place_of(event).x, place_of(event).y);
  }
  if (kind == "leave") io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  if (kind == "button") io.AddMouseButtonEvent(event["button"].as<int>(), event["down"].as<bool>());
  if (kind == "wheel") io.AddMouseWheelEvent(place_of(event).x, place_of(event).y);
  if (kind == "begin-drag") begin_drag(place_of(event), event["upright"].as<bool>());
  if (kind == "drag") drag_to(place_of(event));
  if (kind == "end-drag") io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  if (kind == "modifiers") hold_modifiers(event);
  if (kind == "key") press(event);
  if (kind == "text") io.AddInputCharactersUTF8(event["text"].as<std::string>().c_str());
  if (kind == "focus") io.AddFocusEvent(event["on"].as<bool>());
}

void BrowserInput::follow_popups() {
  const ImGuiID popup = GImGui->OpenPopupStack.empty() ? 0 : GImGui->OpenPopupStack.back().PopupId;
  ImGuiIO& io = ImGui::GetIO();
  if (std::exchange(popup_, popup) != popup && io.MouseSource == ImGuiMouseSource_TouchScreen &&
      !ImGui::IsAnyMouseDown() && GImGui->InputEventsQueue.empty() && GImGui->OpenPopupStack.Size < 2)
    io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
}

/// A finger that sets off up or down scrolls what can be scrolled. Any other drags as the mouse does.
void BrowserInput::begin_drag(ImVec2 from, bool upright) {
  const ImGuiWindow* const panel = upright ? scrolling_panel_at(from) : nullptr;
  scroll_.reset();
  if (panel == nullptr) return ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  scroll_ = Scroll{panel->ID, from.y + panel->Scroll.y};
  ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
}

void BrowserInput::drag_to(ImVec2 to) {
  if (!scroll_) return ImGui::GetIO().AddMousePosEvent(to.x, to.y);
  if (ImGuiWindow* const panel = ImGui::FindWindowByID(scroll_->panel))
    ImGui::SetScrollY(panel, std::max(scroll_->anchor - to.y, 0.0F));
}

}  // namespace phasebox::app
