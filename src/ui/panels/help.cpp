#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "sim/lecture.hpp"
#include "step/methods.hpp"
#include "ui/actions.hpp"
#include "ui/panels/panels.hpp"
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

/// Runs any action, races any method, shows any plot or opens any built-in scene, by words of its name.
class CommandList {
 public:
  CommandList(Parts& parts, Run& run, Viewer& viewer, Files& files)
      : parts_(parts), run_(run), viewer_(viewer), files_(files) {}

  void show() {
    open_ = true;
    query_.clear();
    found_ = all_ = commands();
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
    const FieldResult field = text_field(
        "Command", query_, "", {.hint = "Type a part of the name of a command, method, plot or scene"});
    if (field.changed) found_ = matches();
    const std::vector<Command>& found = found_;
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
    std::string other_name;
  };

  std::vector<Command> commands() const {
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
    for (const Tool& tool : parts_.tools) {
      if (holds(tool.available))
        all.push_back({"Tool: " + tool.name, tool.tooltip, shortcut_name(tool.shortcut),
                       [this, name = tool.name] { viewer_.tool = name; }});
    }
    for (const integrators::Method& method : step::methods_for(run_.scene())) {
      if (step::why_unsuited(run_.scene(), method)) continue;
      all.push_back({"Add method: " + method.name, method.expect, "",
                     [this, id = method.id] { add_lane(run_, id); }, method.id});
      all.push_back({"Switch to: " + method.name, method.expect, "",
                     [this, id = method.id] { switch_method(run_, run_.selected_lane, id); }, method.id});
    }
    for (const scene::Document& scene : sim::builtin_course()) {
      all.push_back({"Scene: " + scene.file(), scene.scene().title, "",
                     [this, name = scene.file()] { files_.open(name); }, scene.scene().title});
    }
    return all;
  }

  /// Those that have every word: in their name best of all, and last those that only explain it.
  std::vector<Command> matches() const {
    const auto plain = [](const std::string& text) { return base::lowercase(base::plain_text(text)); };
    const std::string wanted = plain(query_);
    const auto has_all = [&](const std::string& text) {
      std::istringstream words(wanted);
      return std::all_of(std::istream_iterator<std::string>(words), {},
                         [&](const std::string& word) { return text.find(word) != std::string::npos; });
    };
    std::multimap<std::ptrdiff_t, Command> ranked;
    for (const Command& command : all_) {
      const std::string name = plain(command.name);
      const std::string names = name + ' ' + plain(command.other_name);
      const std::array fits{name == wanted, name.starts_with(wanted), has_all(names),
                            has_all(names + ' ' + plain(command.tooltip))};
      if (fits.back()) ranked.emplace(std::ranges::find(fits, true) - fits.begin(), command);
    }
    std::vector<Command> found;
    for (const auto& [rank, command] : ranked) found.push_back(command);
    return found;
  }

  Parts& parts_;
  Run& run_;
  Viewer& viewer_;
  Files& files_;
  bool open_ = false;
  std::string query_;
  std::vector<Command> all_;
  std::vector<Command> found_;
  int highlighted_ = 0;
  std::function<void()> chosen_;
};

}  // namespace

void install_help(Parts& parts, Run& run, Viewer& viewer, Files& files) {
  install_tour(parts, viewer);
  bool& keys = parts.keep<bool>(false);
  CommandList& commands = parts.keep<CommandList>(parts, run, viewer, files);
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
  parts.actions.push_back(
      {.name = "Find a command",
       .menu = Menu::help,
       .shortcut = ImGuiMod_Ctrl | ImGuiKey_K,
       .tooltip = "Run any command, race any method, show any plot or open any scene by typing its name",
       .run = [&commands] { commands.show(); }});
}

}  // namespace phasebox::ui
