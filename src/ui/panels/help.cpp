#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "sim/open.hpp"
#include "ui/actions.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using KeyRow = std::pair<std::string, std::string>;

std::vector<KeyRow> key_rows(const Parts& parts) {
  std::vector<KeyRow> rows;
  for (const Menu menu :
       {Menu::run, Menu::view, Menu::none, Menu::file, Menu::edit, Menu::scenes, Menu::help}) {
    for (const Action& action : parts.actions) {
      if (action.menu != menu || action.shortcut == 0 ||
          (action.shortcut > ImGuiKey_1 && action.shortcut <= ImGuiKey_9))
        continue;
      rows.push_back(action.shortcut == ImGuiKey_1 ? KeyRow{"1 to 9", "Select a lane"}
                                                   : KeyRow{shortcut_name(action.shortcut), action.name});
    }
  }
  for (const Tool& tool : parts.tools) {
    if (tool.shortcut != 0) rows.emplace_back(shortcut_name(tool.shortcut), tool.name + " tool");
  }
  rows.insert(rows.end(), {{"Tab", "Walk through the controls"},
                           {"Alt+letter", "Open a menu"},
                           {"Wheel", "Zoom the scene or a plot"},
                           {"Right drag", "Move the view"}});
  return rows;
}

void draw_keys(const Parts& parts, bool& open) {
  if (!begin_dialog("Keys", open, {1060, 0})) return;
  const std::vector<KeyRow> rows = key_rows(parts);
  {
    const WithFont font(Font::small);
    const float whole = ImGui::GetContentRegionAvail().x;
    const float columns = std::max(std::floor(whole / px(320)), 1.0F);
    const float depth = std::ceil(static_cast<float>(rows.size()) / columns);
    const glm::vec2 cell(whole / columns, std::round(px(24)));
    const glm::vec2 start = vec(ImGui::GetCursorScreenPos());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto place = static_cast<float>(i);
      const glm::vec2 at = start + cell * glm::vec2(std::floor(place / depth), std::fmod(place, depth));
      draw_text(at, rows[i].first, theme().accent, px(104));
      draw_text(at + glm::vec2(px(108), 0), rows[i].second, theme().text, cell.x - px(116));
    }
    ImGui::Dummy({whole, depth * cell.y});
  }
  note("Whatever has no key of its own can be run by name: press " +
       shortcut_name(ImGuiMod_Ctrl | ImGuiKey_K) + ".");
  end_dialog();
}

/// Runs any action, shows any plot or opens any built-in scene, by a part of its name.
class CommandList {
 public:
  CommandList(Parts& parts, Viewer& viewer, Files& files) : parts_(parts), viewer_(viewer), files_(files) {}

  void show() {
    open_ = true;
    query_.clear();
    highlighted_ = 0;
  }

  void draw() {
    if (!begin_dialog("Commands", open_, {620, 520})) {
      // Only now, since it may open a dialog of its own.
      if (chosen_) std::exchange(chosen_, nullptr)();
      return;
    }
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
      ImGui::SetKeyboardFocusHere();
    const FieldResult field =
        text_field("Command", query_, "", {.hint = "Type a part of a command's, plot's or scene's name"});
    const std::vector<Command> found = matches();
    const int turn =
        int{ImGui::IsKeyPressed(ImGuiKey_DownArrow)} - int{ImGui::IsKeyPressed(ImGuiKey_UpArrow)};
    highlighted_ = field.changed
                       ? 0
                       : std::clamp(highlighted_ + turn, 0, std::max(static_cast<int>(found.size()) - 1, 0));
    ImGui::BeginChild("found", {0, 0}, 0, ImGuiWindowFlags_NoNav);
    for (int i = 0; const Command& command : found) {
      const bool lit = i++ == highlighted_;
      if (lit) {
        const glm::vec2 row = vec(ImGui::GetCursorScreenPos());
        const glm::vec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() + px(2));
        ImGui::GetWindowDrawList()->AddRectFilled(im(row - px(2)), im(row + size + px(2)), theme().selected,
                                                  px(5));
      }
      if (menu_item(command.name, command.tooltip, command.keys) || (lit && field.entered)) {
        chosen_ = command.run;
        open_ = false;
      }
      if (lit && turn != 0) ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
    end_dialog();
  }

 private:
  struct Command {
    std::string name;
    std::string tooltip;
    std::string keys;
    std::function<void()> run;
  };

  std::vector<Command> matches() const {
    std::vector<Command> all;
    for (const Action& action : parts_.actions) {
      if (action.run && holds(action.enabled))
        all.push_back({action.name, action.tooltip, shortcut_name(action.shortcut), action.run});
    }
    for (const PlotTab& tab : parts_.plots) {
      if (holds(tab.available))
        all.push_back(
            {"Plot: " + tab.title, tab.tooltip, "", [this, name = tab.name] { viewer_.show_plot(name); }});
    }
    for (const std::string& name : sim::builtin_scene_names())
      all.push_back({"Scene: " + name, "", "", [this, name] { files_.open(name); }});
    const std::string wanted = base::lowercase(base::trim(query_));
    std::erase_if(all, [&](const Command& each) {
      return base::lowercase(each.name).find(wanted) == std::string::npos;
    });
    std::stable_partition(all.begin(), all.end(), [&](const Command& each) {
      return base::lowercase(each.name).starts_with(wanted);
    });
    std::stable_partition(all.begin(), all.end(),
                          [&](const Command& each) { return base::lowercase(each.name) == wanted; });
    return all;
  }

  Parts& parts_;
  Viewer& viewer_;
  Files& files_;
  bool open_ = false;
  std::string query_;
  int highlighted_ = 0;
  std::function<void()> chosen_;
};

}  // namespace

void install_help(Parts& parts, Viewer& viewer, Files& files) {
  bool& keys = parts.keep<bool>(false);
  CommandList& commands = parts.keep<CommandList>(parts, viewer, files);
  parts.panels.push_back(
      {.name = "Keys", .place = Place::dialog, .draw = [&parts, &keys] { draw_keys(parts, keys); }});
  parts.panels.push_back(
      {.name = "Commands", .place = Place::dialog, .draw = [&commands] { commands.draw(); }});
  parts.actions.push_back({.name = "Keys",
                           .menu = Menu::help,
                           .shortcut = ImGuiMod_Shift | ImGuiKey_Slash,
                           .other_shortcut = ImGuiKey_F1,
                           .tooltip = "List the keyboard's shortcuts",
                           .run = [&keys] { keys = true; }});
  parts.actions.push_back({.name = "Find a command",
                           .menu = Menu::help,
                           .shortcut = ImGuiMod_Ctrl | ImGuiKey_K,
                           .tooltip = "Run any command, show any plot or open any scene by typing its name",
                           .run = [&commands] { commands.show(); }});
}

}  // namespace phasebox::ui
