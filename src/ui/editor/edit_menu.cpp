// The Edit menu, which also puts everything that the tools do within reach of the keyboard.

#include <algorithm>
#include <array>

#include "scene/edit/things.hpp"
#include "scene/variables.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/runner.hpp"
#include "step/lane.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Kind;
using scene::Thing;

Camera camera_of(const Editor& editor) {
  const std::vector<Camera>& cameras = editor.viewer.cameras;
  return cameras.empty() ? Camera{} : cameras.front();
}

Picker picker_of(const Editor& editor) { return {editor, camera_of(editor), editor.run.selected_lane}; }

std::string add_label(const Kind& kind) { return std::string("Add ") + kind.table; }

void add_blank(Editor& editor, const Kind& kind) {
  std::vector<scene::End> ends;
  for (const Thing thing : editor.selection) {
    if (thing.kind->named == scene::Named::particle)
      ends.push_back({static_cast<std::uint32_t>(thing.index)});
  }
  Vec3 middle = picker_of(editor).snapped(camera_of(editor).center());
  const Vec3 aside =
      picker_of(editor).snapped(camera_of(editor).right() * (px(80) / camera_of(editor).scale()));
  const std::vector<scene::Particle>& particles = editor.scene().particles;
  for (int tries = 0; tries < 100 && std::ranges::count(particles, middle, &scene::Particle::position) > 0;
       ++tries)
    middle += aside;
  editor.add(add_label(kind),
             [&](Draft& draft) { return scene::add_example(draft, editor.scene(), kind, middle, ends); });
  editor.inspecting = true;
}

void duplicate(Editor& editor) {
  const Camera camera = camera_of(editor);
  const Vec3 offset = picker_of(editor).snapped((camera.right() - camera.up()) * (px(24) / camera.scale()));
  std::vector<Thing> copies;
  const auto copy = [&](Draft& draft) {
    copies = scene::duplicate(draft, editor.scene(), editor.selection, offset);
  };
  if (editor.apply("Duplicate", copy)) editor.selection = copies;
}

void nudge(Editor& editor, glm::dvec2 direction) {
  const double step = picker_of(editor).step();
  std::vector<scene::Move> moves;
  moves.reserve(editor.selection.size());
  for (const Thing thing : editor.selection) moves.push_back({thing, Vec3(direction * step, 0)});
  editor.apply("Move", [&](Draft& draft) { scene::move(draft, moves); });
}

void select_next(Editor& editor, bool keep_others) {
  const std::vector<Thing> things = visible_things(editor.scene());
  if (things.empty()) return;
  auto next = things.begin();
  if (!editor.selection.empty())
    next = std::upper_bound(things.begin(), things.end(), editor.selection.back());
  const Thing thing = next == things.end() ? things.front() : *next;
  if (!keep_others) editor.selection.clear();
  if (!editor.is_selected(thing)) editor.selection.push_back(thing);
  editor.viewer.tool = "Select";
  editor.inspecting = true;
}

/// The frame holds floats, in between steps; this takes the lane's own state, at the end of its last step.
void start_from_here(Editor& editor) {
  Run& run = editor.run;
  run.play(false);
  run.runner().wait();
  const std::shared_ptr<const sim::Frame> frame = run.runner().frame();
  const std::size_t index = std::min(run.selected_lane, frame->lanes.size() - 1);
  const sim::LaneFrame& lane = frame->lanes[index];
  const scene::Scene& shown = *frame->scene;
  step::Lane twin(lane.model, lane.settings, *lane.method);
  twin.restore(frame->states.at(index));
  std::vector<scene::Body> bodies(scene::particle_count(shown));
  for (std::size_t i = 0; i < bodies.size(); ++i)
    bodies[i] = {twin.position(i), lane.model->velocity(twin.state().u, i)};
  sim::Setup setup = frame->setup;

  // Curves on a phase plane are copies of the variables, which the file does not have.
  if (!shown.tracers) setup.tracers.clear();
  const scene::Scene written = sim::scene_of(setup);
  const std::vector<scene::Slot> slots = scene::slots_of(shown);
  std::vector<double> variables;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (shown.variables[slots[i].variable].curve == 0) variables.push_back(twin.state().variables[i]);
  }
  const bool done = editor.apply("Start from here", [&](Draft& draft) {
    const scene::Scene& scene = editor.scene();
    if (scene::particle_count(scene) + setup.tracers.size() != bodies.size() ||
        scene.variables != written.variables) {
      throw std::invalid_argument(
          "the scene was edited after this moment; go to the end of the timeline first");
    }
    for (const Vec3& tracer : setup.tracers) {
      draft.append({"particle"}, {{"position", scene::Value::vector(tracer)}});
    }
    draft.remove({"view", "curves"});
    scene::start_from(draft, shown.tracers ? shown : written, bodies, variables);
  });
  if (!done) return;
  setup.document = editor.document.document();
  setup.tracers.clear();
  editor.restart(setup, editor.viewer.view);
  run.play(false);
  editor.notices.notify("This is now the start of the scene.");
}

void add_selection_actions(Editor& editor, std::vector<Action>& actions) {
  const Condition any = [&editor] { return !editor.selection.empty() && !editor.viewer.presenting; };
  actions.push_back({.name = "Duplicate",
                     .menu = Menu::edit,
                     .group = 1,
                     .shortcut = ImGuiMod_Ctrl | ImGuiKey_D,
                     .tooltip = "Copy what is selected, with the springs among it",
                     .enabled = any,
                     .run = [&editor] { duplicate(editor); }});
  actions.push_back({.name = "Erase selection",
                     .menu = Menu::edit,
                     .group = 1,
                     .shortcut = ImGuiKey_Delete,
                     .other_shortcut = ImGuiKey_Backspace,
                     .tooltip = "Erase what is selected, and what depends on it",
                     .enabled = any,
                     .run = [&editor] { editor.erase(editor.selection); }});
  actions.push_back({.name = "Select all",
                     .menu = Menu::edit,
                     .group = 2,
                     .shortcut = ImGuiMod_Ctrl | ImGuiKey_A,
                     .tooltip = "Select everything that has a place in the scene",
                     .run = [&editor] {
                       editor.selection = visible_things(editor.scene());
                       editor.viewer.tool = "Select";
                     }});
  actions.push_back({.name = "Select next",
                     .menu = Menu::edit,
                     .group = 2,
                     .shortcut = ImGuiKey_J,
                     .tooltip = "Select each thing in turn",
                     .run = [&editor] { select_next(editor, false); }});
  actions.push_back({.name = "Select next as well",
                     .shortcut = ImGuiMod_Shift | ImGuiKey_J,
                     .tooltip = "Add the next thing to the selection",
                     .run = [&editor] { select_next(editor, true); }});
  actions.push_back({.name = "Select none",
                     .menu = Menu::edit,
                     .group = 2,
                     .shortcut = ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_A,
                     .tooltip = "Clear the selection",
                     .enabled = any,
                     .run = [&editor] { editor.selection.clear(); }});

  struct Nudge {
    const char* name;
    ImGuiKeyChord key;
    glm::dvec2 direction;
  };
  for (const Nudge& way :
       {Nudge{"Move left", ImGuiKey_LeftArrow, {-1, 0}}, Nudge{"Move right", ImGuiKey_RightArrow, {1, 0}},
        Nudge{"Move up", ImGuiKey_UpArrow, {0, 1}}, Nudge{"Move down", ImGuiKey_DownArrow, {0, -1}}}) {
    actions.push_back({.name = way.name,
                       .shortcut = ImGuiMod_Ctrl | way.key,
                       .repeats = true,
                       .tooltip = "Move what is selected by one step of the snapping grid",
                       .enabled = any,
                       .run = [&editor, way] { nudge(editor, way.direction); }});
  }
}

}  // namespace

void draw_add_menu(Editor& editor) {
  for (const Kind& kind : kinds_of(editor.scene())) {
    if (menu_item(add_label(kind))) add_blank(editor, kind);
  }
}

void install_edit_menu(Editor& editor) {
  std::vector<Action>& actions = editor.parts.actions;
  actions.push_back({.name = "Undo",
                     .menu = Menu::edit,
                     .shortcut = ImGuiMod_Ctrl | ImGuiKey_Z,
                     .repeats = true,
                     .tooltip = "Take back the last edit, slider move or change of method",
                     .enabled = [&editor] { return editor.document.undo_label().has_value(); },
                     .run = [&editor] { editor.undo(); }});
  actions.push_back({.name = "Redo",
                     .menu = Menu::edit,
                     .shortcut = ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z,
                     .other_shortcut = ImGuiMod_Ctrl | ImGuiKey_Y,
                     .repeats = true,
                     .tooltip = "Do again what was undone",
                     .enabled = [&editor] { return editor.document.redo_label().has_value(); },
                     .run = [&editor] { editor.redo(); }});
  actions.push_back(
      {.name = "Add", .menu = Menu::edit, .group = 1, .submenu = [&editor] { draw_add_menu(editor); }});
  for (const Kind& kind : kinds_of(editor.scene())) {
    actions.push_back({.name = add_label(kind),
                       .tooltip = "Add one, and show its properties",
                       .run = [&editor, &kind] { add_blank(editor, kind); }});
  }
  add_selection_actions(editor, actions);
  actions.push_back({.name = "Inspector",
                     .menu = Menu::edit,
                     .group = 3,
                     .shortcut = ImGuiMod_Ctrl | ImGuiKey_I,
                     .tooltip = "Show the properties of the selection, or of the scene",
                     .checked = [&editor] { return editor.inspecting; },
                     .run = [&editor] { editor.inspecting = !editor.inspecting; },
                     .side = "Inspector"});
  actions.push_back({.name = "Snap to grid",
                     .menu = Menu::edit,
                     .group = 3,
                     .tooltip = "Put things at round numbers; zoom in for finer ones",
                     .checked = [&editor] { return editor.snapping; },
                     .run = [&editor] { editor.snapping = !editor.snapping; }});
  actions.push_back({.name = "Start from here",
                     .menu = Menu::edit,
                     .group = 3,
                     .tooltip = "Make the selected method's present state the scene's starting state",
                     .run = [&editor] { start_from_here(editor); }});
}

}  // namespace phasebox::ui
