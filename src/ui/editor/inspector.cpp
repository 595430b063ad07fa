// The inspector: the properties of what is selected, or else of the scene as a whole.

#include <algorithm>
#include <array>

#include "scene/edit/things.hpp"
#include "ui/editor/properties.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Thing;

constexpr std::size_t most_listed = 100;

/// Several things would land on top of each other.
bool is_for_one_alone(const scene::Key& key) {
  return key.unique || key.type == scene::Type::place || key.type == scene::Type::flat_place ||
         key.type == scene::Type::end;
}

class Inspector {
 public:
  explicit Inspector(Editor& editor) : editor_(editor), form_(editor) {}

  void update() { form_.update(); }

  void draw() {
    const Named named("Inspector");
    draw_header();
    if (!editor_.selection.empty()) return draw_selection();

    constexpr std::array pages{"World", "Sliders", "Things", "Text"};
    const float width = share_of_line(pages.size());
    for (std::size_t i = 0; i < pages.size(); ++i) {
      if (i > 0) ImGui::SameLine();
      constexpr std::array tips{"The starting time, gravity, drag and contacts", "The scene's parameters",
                                "Everything in the scene, forces and variables included",
                                "The title and the explanation"};
      if (button(pages.at(i), tips.at(i), {.width = width, .on = page_ == i})) page_ = i;
    }
    if (page_ == 0) draw_world();
    if (page_ == 1) draw_parameters();
    if (page_ == 2) draw_things();
    if (page_ == 3) form_.draw(keys_of(""), {{}});
  }

 private:
  void draw_header() {
    const std::vector<Thing>& selection = editor_.selection;
    const std::string title = selection.empty()       ? "Scene"
                              : selection.size() == 1 ? title_of(editor_.scene(), selection.front())
                                                      : std::to_string(selection.size()) + " things";
    const float side = ImGui::GetFrameHeight();
    if (!selection.empty()) {
      if (button("Scene", "Back to the scene as a whole", {.width = side, .shown = "‹"}))
        editor_.selection.clear();
      ImGui::SameLine();
    }
    const float room = ImGui::GetContentRegionAvail().x - side - ImGui::GetStyle().ItemSpacing.x;
    {
      const WithFont font(Font::strong);
      draw_text(vec(ImGui::GetCursorScreenPos()) + glm::vec2(0, ImGui::GetStyle().FramePadding.y), title,
                theme().text, room);
    }
    ImGui::Dummy({room, side});
    ImGui::SameLine();
    if (button("Close", "Close the inspector", {.width = side, .flat = true, .shown = "×"}))
      editor_.inspecting = false;
  }

  void draw_selection() {
    const std::vector<Thing> selection = editor_.selection;
    const Draft& source = editor_.document.source();
    std::map<const scene::Kind*, std::vector<scene::Path>> by_kind;
    for (const Thing thing : selection) by_kind[thing.kind].push_back(thing.path());
    std::set<std::string> folds;
    for (const auto& [kind, tables] : by_kind) {
      const scene::Path& first = tables.front();
      std::vector<scene::Key> keys = keys_of(source, {kind, first[1].index.value()});
      if (selection.size() > 1) {
        heading(std::to_string(tables.size()) + " × " + kind->table);
        std::erase_if(keys, is_for_one_alone);
      }
      for (const scene::Key& key : keys) {
        if (key.folded == nullptr) continue;
        folds.insert(key.folded);
        if (source.has(first / key.name)) unfolded_[key.folded] = true;
      }
      std::erase_if(keys,
                    [&](const scene::Key& key) { return key.folded != nullptr && !unfolded_[key.folded]; });
      form_.draw(keys, tables);
    }
    ImGui::Dummy({0, px(4)});
    const float width = share_of_line(2);
    if (button("Duplicate", "Make a copy beside it", {.width = width})) editor_.parts.perform("Duplicate");
    ImGui::SameLine();
    if (button("Erase", "Erase it, and what depends on it", {.width = width})) editor_.erase(selection);
    for (const std::string& fold : folds) checkbox(fold, unfolded_[fold], "Show its fields");
  }

  void draw_world() {
    heading("Time");
    form_.draw(keys_of("simulation"), {{"simulation"}});
    if (editor_.scene().tracers) {
      heading("Flow");
      form_.draw(keys_of(editor_.scene(), "flow"), {{"flow"}});
      if (button("Remove the flow", "Let forces move the particles", {.width = -1})) {
        editor_.apply("Remove the flow", [](Draft& draft) { draft.remove({"flow"}); });
      }
      return;
    }
    heading("Forces on everything");
    form_.draw(keys_of(editor_.scene(), "world"), {{"world"}});
    heading("Contacts");
    form_.draw(keys_of("contacts"), {{"contacts"}});
    ImGui::Dummy({0, px(4)});
    if (button("Make it a flow", "Let a field set the velocities, in place of gravity and drag",
               {.width = -1})) {
      editor_.apply("Make it a flow", [](Draft& draft) {
        draft.change({{{"flow", "velocity"}, scene::Value::texts({"y", "-x"})}, {{"world"}, std::nullopt}});
      });
    }
  }

  void draw_parameters() {
    note("A parameter is a slider. Type its name into any field that takes a number.");
    if (button("Add parameter", "Add a slider", {.width = -1})) {
      editor_.apply("Add parameter", [&](Draft& draft) { scene::add_parameter(draft, editor_.scene()); });
    }
    for (std::size_t i = 0; i < std::min(editor_.scene().parameters.size(), most_listed); ++i) {
      const scene::Parameter parameter = editor_.document.document().scene().parameters[i];
      const Named named(parameter.name);
      ImGui::Separator();
      // A new name takes the table with it, so the other fields must wait for the next frame.
      const std::vector<scene::Key> keys = keys_of("parameter");
      const scene::Path table{"parameters", parameter.name};
      form_.draw(std::span(keys).first(1), {table});
      if (!editor_.document.source().has(table)) continue;
      form_.draw(std::span(keys).subspan(1), {table});
      ImGui::SameLine();
      if (button("Erase", "Remove the slider; what uses it keeps its value", {.width = -1})) {
        editor_.apply("Erase parameter",
                      [&](Draft& draft) { scene::erase_parameter(draft, editor_.scene(), parameter); });
      }
    }
  }

  void draw_things() {
    if (button("Add", "Add a force, a variable or anything else", {.width = -1, .shown = "+ Add"}))
      ImGui::OpenPopup("add");
    if (ImGui::BeginPopup("add")) {
      draw_add_menu(editor_);
      ImGui::EndPopup();
    }
    const scene::Scene& scene = editor_.scene();
    for (const scene::Kind& kind : kinds_of(scene)) {
      const std::size_t count = kind.list.count(scene);
      for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
        if (menu_item(title_of(scene, {&kind, i}), "Show its properties")) editor_.selection = {{&kind, i}};
      }
      if (count > most_listed)
        note("and " + std::to_string(count - most_listed) + " more; select them in the scene");
    }
  }

  Editor& editor_;
  Form form_;
  std::size_t page_ = 0;
  std::map<std::string, bool> unfolded_;
};

}  // namespace

std::string title_of(const scene::Scene& scene, Thing thing) {
  std::string kind = thing.kind->table;
  std::string name = name_of(scene, thing);
  // The name that a wall gets by default, wall1, would only say the same again.
  if (name.starts_with(kind) && name.find_first_not_of("0123456789", kind.size()) == std::string::npos)
    name.erase(0, kind.size());
  kind.front() = static_cast<char>(kind.front() - 'a' + 'A');
  return kind + " " + (name.empty() ? std::to_string(thing.index + 1) : name);
}

void install_inspector(Editor& editor) {
  auto& inspector = editor.parts.keep<Inspector>(editor);
  Parts& parts = editor.parts;
  parts.each_frame.emplace_back([&inspector] { inspector.update(); });
  parts.panels.push_back({.name = "Inspector",
                          .place = Place::side,
                          .visible = [&editor] { return editor.inspecting; },
                          .draw = [&inspector] { inspector.draw(); }});
}

}  // namespace phasebox::ui
