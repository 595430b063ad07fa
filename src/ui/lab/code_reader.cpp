// Shows the file that the selected method was compiled from.

#include <algorithm>

#include "scene/multistep.hpp"
#include "ui/lab/lab.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_line(std::string_view line, int number) {
  const auto put = [](std::string_view text, Color color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
    ImGui::SameLine(0, 0);
  };
  const std::string digits = std::to_string(number);
  put(std::string(3 - std::min<std::size_t>(digits.size(), 3), ' ') + digits + "  ",
      faded(theme().muted, 0.6F));
  while (!line.empty()) {
    if (line.starts_with("//")) {
      put(line, theme().good);
      break;
    }
    const bool quoted = line[0] == '"';
    const std::size_t end = quoted ? std::min(line.find('"', 1), line.size() - 1) + 1
                                   : std::min({line.find('"'), line.find("//"), line.size()});
    put(line.substr(0, end), quoted ? theme().muted : theme().text);
    line.remove_prefix(end);
  }
  ImGui::NewLine();
}

void draw_source(const integrators::Method& method, bool& open) {
  const integrators::SourceFile source = integrators::source_of(method);
  if (!begin_dialog(source.path, open, {1120, 860})) return;
  if (button("Copy", "Copy the whole file")) ImGui::SetClipboardText(std::string(source.text).c_str());
  ImGui::SameLine();
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(6));
  note("This is the very code that runs. u is the state, h the step and f the derivative.");
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().canvas);
  if (ImGui::BeginChild("source", {0, 0}, ImGuiChildFlags_AlwaysUseWindowPadding,
                        ImGuiWindowFlags_HorizontalScrollbar)) {
    const WithFont font(Font::code);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
    int number = 1;
    for (std::string_view rest = source.text; !rest.empty(); ++number) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      draw_line(rest.substr(0, end), number);
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    ImGui::PopStyleVar();
  }
  ImGui::EndChild();
  name_item("Source");
  ImGui::PopStyleColor();
  end_dialog();
}

}  // namespace

void install_code_reader(Parts& parts, Run& run) {
  bool& open = parts.keep<bool>(false);
  parts.panels.push_back({.name = "Code", .place = Place::dialog, .draw = [&run, &open] {
                            draw_source(*run.lane().method, open);
                          }});
  parts.actions.push_back(
      {.name = "Read the code",
       .menu = Menu::run,
       .group = 50,
       .shortcut = ImGuiMod_Shift | ImGuiKey_I,
       .tooltip = "Show the source that the selected method runs",
       .enabled = [&run] { return !run.lane().settings.mystery && !run.lane().settings.track; },
       .run =
           [&parts, &run, &open] {
             // The source of a method of one's own is what was typed.
             const std::string& id = run.lane().method->id;
             open = integrators::find_builtin(id) != nullptr &&
                    std::ranges::count(scene::own_method_names(run.scene()), id) == 0;
             if (!open) parts.perform("Write a method");
           }});
}

}  // namespace phasebox::ui
