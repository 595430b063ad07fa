// The editor's part of the menu that a right click on the scene opens.

#include "base/round_step.hpp"
#include "scene/edit/cautions.hpp"
#include "scene/edit/things.hpp"
#include "scene/particles.hpp"
#include "ui/actions.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// What was under the mouse when the menu opened; it may have moved on since.
struct Clicked {
  std::optional<scene::Thing> thing;
  std::optional<std::uint32_t> particle;
  Vec3 place{0};
  std::uint64_t version = 0;
  double seen = 1;  ///< A length that shows clearly at the present zoom.
};

/// Its threshold is a tenth of what can be seen, so that its first trials show.
void offer_caution(Editor& editor, const scene::CautionOffer& offer, double seen) {
  if (!menu_item("Caution: " + offer.event, "Make every step land where " + offer.expression + " is zero"))
    return;
  editor.add("Add caution", [&](scene::Draft& draft) {
    return scene::add(draft, editor.scene(), *find_kind(editor.scene(), "caution"),
                      {offer.name,
                       {{"expr", scene::Value::text(offer.expression)},
                        {"threshold", scene::Value::number(scene::without_noise(seen / 10))}}});
  });
}

void draw_cautions_for(Editor& editor, scene::Thing thing, const Clicked& clicked) {
  const scene::Scene& scene = editor.scene();
  const std::optional<std::uint32_t> plotted = editor.run.frame().focus;
  if (clicked.particle) {
    for (const scene::CautionOffer& offer : scene::cautions_at(scene, *clicked.particle, clicked.place))
      offer_caution(editor, offer, clicked.seen);
  } else if (std::string_view(thing.kind->table) == "wall" && plotted &&
             *plotted < scene::particle_count(scene)) {
    scene::Lane lane = editor.run.lane().settings;
    const bool on = lane.contacts == scene::ContactMode::caution;
    if (menu_item("Caution: land on every wall", "Halve the selected lane's step until it ends at the wall",
                  {}, on)) {
      lane.contacts = on ? scene::ContactMode::naive : scene::ContactMode::caution;
      editor.run.send(sim::ChangeLane{editor.run.selected_lane, lane});
    }
    offer_caution(editor, scene::caution_near(scene, *plotted, scene.walls[thing.index], clicked.seen),
                  clicked.seen);
  }
}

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

}  // namespace

void install_thing_menu(Editor& editor) {
  editor.parts.scene_menu.emplace_back([&editor, clicked = Clicked{}](const Pointer& pointer) mutable {
    if (editor.viewer.presenting || editor.visiting) return;
    if (ImGui::IsWindowAppearing()) {
      const Picker picker(editor, pointer.camera, pointer.lane);
      clicked = {picker.thing_at(pointer.screen), picker.particle_at(pointer.screen),
                 picker.snapped(pointer.world), editor.document.version(),
                 base::round_step(px(20) / pointer.camera.scale())};
    }
    if (clicked.thing && clicked.version == editor.document.version()) {
      draw_items_for(editor, *clicked.thing, clicked.particle);
      if (clicked.version == editor.document.version()) draw_cautions_for(editor, *clicked.thing, clicked);
    } else {
      draw_items_at(editor, clicked.place);
    }
    ImGui::Separator();
  });
}

}  // namespace phasebox::ui
