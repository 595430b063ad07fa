#include <imgui_internal.h>

#include <algorithm>
#include <array>

#include "ui/actions.hpp"
#include "ui/context.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// Tab hands the keyboard to the controls, and Escape or the mouse takes it back. An open menu or dialog
/// always has it.
void switch_navigation(bool popup) {
  ImGuiIO& io = ImGui::GetIO();
  const bool on = (io.ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) != 0;
  const bool wanted = popup || ImGui::IsKeyDown(ImGuiKey_Tab) ||
                      (on && io.NavVisible && !ImGui::IsKeyPressed(ImGuiKey_Escape));
  if (wanted == on) return;
  io.ConfigFlags ^= ImGuiConfigFlags_NavEnableKeyboard;
  ImGui::SetNavCursorVisible(wanted && !popup);
}

/// The modifiers as they were when the key went down. In a slow frame they may have been let go since.
ImGuiKeyChord modifiers_with(ImGuiKey key) {
  ImGuiKeyChord held = ImGui::GetIO().KeyMods;
  const ImVector<ImGuiInputEvent>& events = GImGui->InputEventsTrail;
  for (int i = events.Size; i-- > 0;) {
    if (events[i].Type != ImGuiInputEventType_Key) continue;
    const ImGuiInputEventKey& event = events[i].Key;
    if (event.Key == key && event.Down) return held;
    const ImGuiKeyChord modifier = event.Key & ImGuiMod_Mask_;
    held = event.Down ? held & ~modifier : held | modifier;
  }
  return ImGui::GetIO().KeyMods;
}

/// The characters that stand for a shortcut, whichever keys type them: a German "[" is AltGr+8, and French
/// digits need Shift. Empty for a shortcut that goes by its key.
std::string characters_of(ImGuiKeyChord shortcut) {
  if (shortcut >= ImGuiKey_0 && shortcut <= ImGuiKey_9) return std::to_string(shortcut - ImGuiKey_0);
  switch (shortcut) {
    case ImGuiKey_Equal: return "+=";
    case ImGuiKey_Minus: return "-";
    case ImGuiKey_Comma: return ",";
    case ImGuiKey_Period: return ".";
    case ImGuiKey_LeftBracket: return "[";
    case ImGuiKey_RightBracket: return "]";
    case ImGuiMod_Shift | ImGuiKey_Period: return ">";
    case ImGuiMod_Shift | ImGuiKey_Slash: return "?";
    default: return "";
  }
}

bool pressed(ImGuiKeyChord shortcut, bool repeats) {
  if (shortcut == 0) return false;
  const ImGuiIO& io = ImGui::GetIO();
  if (const std::string characters = characters_of(shortcut); !characters.empty()) {
    const auto typed = [&io](char character) {
      return io.InputQueueCharacters.contains(static_cast<ImWchar>(character));
    };
    return !io.WantTextInput && std::ranges::any_of(characters, typed);
  }
  const auto key = static_cast<ImGuiKey>(shortcut & ~ImGuiMod_Mask_);
  if (!ImGui::IsKeyPressed(key, repeats)) return false;
  // On many keyboards "+" needs Shift.
  const ImGuiKeyChord held = modifiers_with(key) & (key == ImGuiKey_Equal ? ~ImGuiMod_Shift : ~0);
  if (held != (shortcut & ImGuiMod_Mask_)) return false;
  const bool function_key = key >= ImGuiKey_F1 && key <= ImGuiKey_F12;
  if (io.WantTextInput) {
    constexpr std::array editing{ImGuiKey_A, ImGuiKey_C, ImGuiKey_V, ImGuiKey_X, ImGuiKey_Y, ImGuiKey_Z};
    const bool letter = key >= ImGuiKey_A && key <= ImGuiKey_Z;
    return function_key || ((held & ImGuiMod_Ctrl) != 0 && letter &&
                            std::find(editing.begin(), editing.end(), key) == editing.end());
  }
  const bool navigates = (key >= ImGuiKey_LeftArrow && key <= ImGuiKey_DownArrow) || key == ImGuiKey_Space ||
                         key == ImGuiKey_Enter;
  return !(navigates && io.NavVisible);
}

void draw_action_item(const Action& action) {
  if (action.submenu) {
    const glm::vec2 start = vec(ImGui::GetCursorScreenPos()) + glm::vec2(px(22), 0);
    const bool enabled = holds(action.enabled);
    if (ImGui::BeginMenu(("##" + action.name).c_str(), enabled)) {
      action.submenu();
      ImGui::EndMenu();
    }
    draw_text(start, action.name, faded(theme().text, enabled ? 1 : ImGui::GetStyle().DisabledAlpha));
    name_area(action.name, {start, start + text_size(action.name)});
  } else if (menu_item(action.name, action.tooltip, shortcut_name(action.shortcut),
                       action.checked && action.checked(), holds(action.enabled))) {
    action.run();
  }
}

}  // namespace

std::string shortcut_name(ImGuiKeyChord shortcut) {
  if (shortcut == 0) return {};
  if ((shortcut & ImGuiMod_Shift) != 0 && !characters_of(shortcut).empty()) return characters_of(shortcut);
  std::string name;
  if ((shortcut & ImGuiMod_Ctrl) != 0) name += ImGui::GetIO().ConfigMacOSXBehaviors ? "Cmd+" : "Ctrl+";
  if ((shortcut & ImGuiMod_Alt) != 0) name += "Alt+";
  if ((shortcut & ImGuiMod_Shift) != 0) name += "Shift+";
  const auto key = static_cast<ImGuiKey>(shortcut & ~ImGuiMod_Mask_);
  switch (key) {
    case ImGuiKey_LeftArrow: return name + "←";
    case ImGuiKey_RightArrow: return name + "→";
    case ImGuiKey_UpArrow: return name + "↑";
    case ImGuiKey_DownArrow: return name + "↓";
    case ImGuiKey_Equal: return name + "+";
    case ImGuiKey_Minus: return name + "−";
    case ImGuiKey_Comma: return name + ",";
    case ImGuiKey_Period: return name + ".";
    case ImGuiKey_LeftBracket: return name + "[";
    case ImGuiKey_RightBracket: return name + "]";
    case ImGuiKey_PageUp: return name + "Page Up";
    case ImGuiKey_PageDown: return name + "Page Down";
    default: return name + ImGui::GetKeyName(key);
  }
}

std::string with_shortcut(const std::string& tooltip, ImGuiKeyChord shortcut) {
  return shortcut == 0 ? tooltip : tooltip + "  (" + shortcut_name(shortcut) + ")";
}

void read_shortcuts(Parts& parts, Viewer& viewer, Notices& notices) {
  const bool popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  switch_navigation(popup);
  if (popup || ImGui::GetFrameCount() <= Context::current().entered.keeps_keys_until) return;
  if (pressed(ImGuiKey_Escape, false) && !notices.list.empty()) {
    notices.list.clear();
    return;
  }
  for (const Action& action : parts.actions) {
    const bool asked =
        pressed(action.shortcut, action.repeats) || pressed(action.other_shortcut, action.repeats);
    if (!asked || !action.run || !holds(action.enabled)) continue;
    if (ImGui::GetIO().WantTextInput) {
      parts.after_typing = action.run;
    } else {
      action.run();
    }
    return;
  }
  for (const Tool& tool : parts.tools) {
    if (pressed(tool.shortcut, false) && holds(tool.available) && !viewer.presenting) viewer.tool = tool.name;
  }
}

void draw_menu_items(Parts& parts, Menu menu) {
  std::vector<const Action*> items;
  for (const Action& action : parts.actions) {
    if (action.menu == menu) items.push_back(&action);
  }
  std::stable_sort(items.begin(), items.end(),
                   [](const Action* a, const Action* b) { return a->group < b->group; });
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Action& action = *items[i];
    if (i > 0 && action.group != items[i - 1]->group) ImGui::Separator();
    draw_action_item(action);
  }
}

void action_item(const Parts& parts, std::string_view action) {
  const auto found = std::ranges::find(parts.actions, action, &Action::name);
  if (found != parts.actions.end() && holds(found->enabled)) draw_action_item(*found);
}

void action_button(Parts& parts, std::string_view action, std::string_view label, float width) {
  for (const Action& each : parts.actions) {
    if (each.name != action) continue;
    const ButtonOptions options{
        .width = width, .on = each.checked && each.checked(), .enabled = holds(each.enabled)};
    if (button(label, with_shortcut(each.tooltip, each.shortcut), options)) each.run();
    return;
  }
}

}  // namespace phasebox::ui
