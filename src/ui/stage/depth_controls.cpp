#include "ui/stage/depth_controls.hpp"

#include <algorithm>
#include <array>

#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

void draw_cloth_choice(scene::ClothLook& chosen) {
  struct Look {
    scene::ClothLook look;
    const char* name;
    const char* tooltip;
  };
  constexpr std::array looks{
      Look{scene::ClothLook::lane, "method", "Give each method's cloth that method's colour"},
      Look{scene::ClothLook::strain, "strain",
           "Red where a thread is stretched, and blue where it is squeezed"},
      Look{scene::ClothLook::speed, "speed", "Yellow where the cloth moves fastest"}};
  const Named named("Cloth");
  heading("Colour the cloth by");
  const WithFont font(Font::small);
  const float width = share_of_line(3);
  for (const Look& each : looks) {
    if (&each != looks.data()) ImGui::SameLine();
    if (button(each.name, each.tooltip, {.width = width, .on = chosen == each.look})) chosen = each.look;
  }
}

}  // namespace

void install_depth_controls(Parts& parts, Run& run, Viewer& viewer) {
  const Condition deep = [&viewer] { return viewer.view.orbit; };
  const Condition has_cloth = [&run, &viewer] {
    const auto is_cloth = [](const physics::Sheet& sheet) { return sheet.columns > 1 && sheet.rows > 1; };
    return viewer.view.orbit && std::ranges::any_of(run.frame().shape->sheets, is_cloth);
  };
  parts.panels.push_back({.name = "Cloth", .place = Place::controls, .visible = has_cloth, .draw = [&viewer] {
                            draw_cloth_choice(viewer.view.cloth);
                          }});
  parts.panels.push_back(
      {.name = "Depth", .place = Place::show, .visible = deep, .draw = [&viewer, has_cloth] {
         checkbox("Perspective", viewer.view.perspective,
                  "Draw near things larger. Without it, lengths can be read off the picture");
         checkbox("Shadows", viewer.view.shadows, "Let things cast a shadow straight down");
         bool bare = viewer.view.cloth == scene::ClothLook::springs;
         if (has_cloth() &&
             checkbox("The cloth's springs", bare, "Draw the springs and rods, in place of a surface"))
           viewer.view.cloth = bare ? scene::ClothLook::springs : scene::ClothLook::lane;
       }});
}

}  // namespace phasebox::ui
