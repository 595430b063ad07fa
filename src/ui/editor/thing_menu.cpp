// The editor's part of the menu that a right click on the scene opens.

#include "scene/edit/things.hpp"
#include "scene/particles.hpp"
#include "ui/actions.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_items_for(Editor& editor, scene::Thing thing, std::optional<std::uint32_t> particle) {
  const auto select = [&] {
    if (!editor.is_selected(thing)) editor.selection = {thing};
  };
  note(title_of(editor.scene(), thing));
  if (particle && menu_item("Plot this particle", "Let the plots and the step inspector follow it"))
    editor.viewer.view.focus = scene::particle_name(editor.scene(), *particle);
  if (menu_item("Properties", "Show it in the inspector")) {
    select();
    editor.inspecting = true;
  }
  for (const auto& [label, action] : {std::pair{"Duplicate", "Duplicate"}, {"Erase", "Erase selection"}}) {
    if (!menu_item(label)) continue;
    select();
    editor.parts.perform(action);
  }
}

void draw_items_at(Editor& editor, Vec3 place) {
  if (menu_item("Add a particle here")) {
    const scene::Kind& kind = *find_kind(editor.scene(), "particle");
    editor.add("Add particle", [&](scene::Draft& draft) {
      return scene::add_example(draft, editor.scene(), kind, place, {});
    });
  }
  if (menu_item("Properties of the scene", "Gravity, drag, parameters and text")) {
    editor.selection.clear();
    editor.inspecting = true;
  }
}

/// What was under the mouse when the menu opened; it may have moved on since.
struct Clicked {
  std::optional<scene::Thing> thing;
  std::optional<std::uint32_t> particle;
  Vec3 place{0};
  std::uint64_t version = 0;
};

}  // namespace

void install_thing_menu(Editor& editor) {
  editor.parts.scene_menu.emplace_back([&editor, clicked = Clicked{}](const Pointer& pointer) mutable {
    if (editor.viewer.presenting) return;
    if (ImGui::IsWindowAppearing()) {
      const Picker picker(editor, pointer.camera, pointer.lane);
      clicked = {picker.thing_at(pointer.screen), picker.particle_at(pointer.screen),
                 picker.snapped(pointer.world), editor.document.version()};
    }
    if (clicked.thing && clicked.version == editor.document.version()) {
      draw_items_for(editor, *clicked.thing, clicked.particle);
    } else {
      draw_items_at(editor, clicked.place);
    }
    ImGui::Separator();
  });
}

}  // namespace phasebox::ui
