// The Select tool: picking, the selection box, moving, and the handles of what is selected.

#include <algorithm>

#include "scene/edit/things.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Thing;

/// A point of the file that can be dragged by itself: an end, or the tip of a velocity.
struct Handle {
  scene::Path path;
  Vec3 value{0};
  Vec3 at{0};
  std::optional<Vec3> tail;  ///< Of a velocity's arrow.
};

class SelectTool {
 public:
  explicit SelectTool(Editor& editor) : editor_(editor) {}

  void use(const Pointer& pointer) {
    update();
    if (pointer.pressed) press(pointer);
    if (drag_ && (pointer.down || pointer.released)) follow(pointer);
    if (pointer.released) release();
    hovered_ =
        pointer.down ? std::nullopt : Picker(editor_, pointer.camera, pointer.lane).thing_at(pointer.screen);
  }

  void draw(Canvas& canvas) {
    if (editor_.viewer.presenting) return;
    const Picker picker(editor_, canvas.camera(), canvas.lane().value_or(editor_.run.selected_lane));
    const Color accent = theme().accent;
    if (editor_.viewer.tool == "Grab" && !editor_.inspecting) return;
    for (const Thing thing : editor_.selection) picker.highlight(canvas, thing, accent);
    if (editor_.viewer.tool != "Select") return;

    if (hovered_ && hovered_->index < hovered_->kind->list.count(editor_.scene())) {
      picker.highlight(canvas, *hovered_, faded(accent, 0.5F));
    }
    for (const Handle& handle : handles(canvas.camera())) draw_handle(canvas, handle);
    if (drag_ && drag_->moved && !drag_->handle && drag_->moves.empty()) {
      const glm::vec2 a = drag_->from;
      const glm::vec2 b = drag_->to;
      std::vector<Vec3> box;
      for (const glm::vec2 corner : {a, {b.x, a.y}, b, {a.x, b.y}, a})
        box.push_back(canvas.camera().to_world(corner));
      canvas.fill(std::span(box).first(4), faded(accent, 0.1F));
      canvas.polyline(box, {accent, 1});
    }
  }

  /// A drag cannot outlive its button, nor an undo or another tool in the middle of it.
  void update() {
    hovered_.reset();
    if (!drag_) return;
    const bool let_go =
        !ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    if (let_go || drag_->version != editor_.document.version()) release();
  }

 private:
  /// Every moment of a drag is made from the text as it was at the start, so that nothing piles up.
  struct Drag {
    scene::Draft before;
    std::uint64_t version = 0;
    glm::vec2 from{0};
    glm::vec2 to{0};
    Vec3 grip{0};  ///< The point that snaps.
    std::optional<Handle> handle;
    std::vector<scene::Move> moves;  ///< From where each thing starts to where it is seen.
    std::vector<Thing> kept;         ///< The selection that a box adds to.
    bool moved = false;
    bool was_playing = false;
  };

  std::vector<Handle> handles(const Camera& camera) const {
    std::vector<Handle> found;
    if (editor_.selection.size() > 20) return found;
    const scene::Scene& scene = editor_.scene();
    const auto velocity = [&](const scene::Path& path, Vec3 from, Vec3 value) {
      const Vec3 arrow = value * arrow_seconds(editor_.run);
      const bool hidden = glm::length(arrow) * camera.scale() < px(14);
      found.push_back(
          {path, value, from + (hidden ? camera.right() * (px(30) / camera.scale()) : arrow), from});
    };
    const auto end = [&](Thing thing, const char* key, Vec3 at) {
      found.push_back({thing.path() / key, at, at});
    };
    for (const Thing thing : editor_.selection) {
      if (thing.kind->link != nullptr) {
        const scene::Link link = thing.kind->link(scene, thing.index);
        if (!link.from.particle) end(thing, "from", link.from.point);
        if (!link.to.particle) end(thing, "to", link.to.point);
      }
      if (thing.kind->handles == nullptr) continue;
      for (const auto& [key, value, tail] : thing.kind->handles(scene, thing.index)) {
        if (tail) velocity(thing.path() / key, *tail, value);
        if (!tail) end(thing, key, value);
      }
    }
    return found;
  }

  void draw_handle(Canvas& canvas, const Handle& handle) const {
    const Color accent = theme().accent;
    // No lane's marker is a target.
    canvas.mark(handle.at, render::Shape::disc, 8, theme().canvas);
    canvas.mark(handle.at, render::Shape::ring, 8, theme().text);
    canvas.mark(handle.at, render::Shape::disc, 3, accent);
    if (!handle.tail) return;
    if (!editor_.run.frame().at_start()) {
      canvas.mark(*handle.tail, render::Shape::ring, 6, accent);
      canvas.label(*handle.tail, "start", accent);
    }
    const double speed = glm::length(handle.value);
    if (handle.at == *handle.tail + handle.value * arrow_seconds(editor_.run)) {
      canvas.arrow(*handle.tail, handle.at, {accent, 2});
    } else {
      canvas.line(*handle.tail, handle.at, {accent, 1, dashes_of(output::Dash::dotted, 1.5F)});
    }

    if (editor_.selection.size() == 1)
      canvas.label(handle.at, "starting speed " + number(speed), accent, Font::small, 12);
  }

  void press(const Pointer& pointer) {
    const Picker picker(editor_, pointer.camera, pointer.lane);
    drag_ = Drag{
        .before = editor_.document.source(), .version = editor_.document.version(), .from = pointer.screen};
    for (const Handle& handle : handles(pointer.camera)) {
      if (glm::distance(pointer.camera.to_screen(handle.at), pointer.screen) > reach()) continue;
      drag_->handle = handle;
      drag_->grip = handle.at;
      return;
    }

    const bool adding = ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
    const std::optional<Thing> hit = picker.thing_at(pointer.screen);
    std::vector<Thing>& selection = editor_.selection;
    if (hit && editor_.is_selected(*hit)) {
      if (adding) std::erase(selection, *hit);
    } else {
      if (!adding) selection.clear();
      if (hit) selection.push_back(*hit);
    }
    drag_->kept = selection;
    if (!hit || !editor_.is_selected(*hit)) return;

    const scene::Scene& scene = editor_.scene();
    drag_->grip = picker.grip_of(*hit);
    for (const Thing thing : selection) {
      // A particle that has left its start is dropped where it is seen, and starts from there.
      const Vec3 strayed = thing.kind->named == scene::Named::particle
                               ? picker.points_of(thing).front() - scene.particles[thing.index].position
                               : Vec3{0};
      drag_->moves.push_back(
          {thing, thing == *hit || strayed == Vec3{0} ? strayed : picker.snapped(strayed)});
    }
  }

  void follow(const Pointer& pointer) {
    Drag& drag = *drag_;
    drag.to = pointer.screen;
    if (!drag.moved && glm::distance(drag.from, drag.to) < px(4)) return;
    const Picker picker(editor_, pointer.camera, pointer.lane);
    const bool is_box = !drag.handle && drag.moves.empty();
    if (!drag.moved && !is_box) {
      drag.was_playing = editor_.run.playing();
      editor_.run.play(false);
    }
    drag.moved = true;
    if (is_box) {
      editor_.selection = drag.kept;
      for (const Thing thing : picker.things_within(drag.from, drag.to)) {
        if (std::find(drag.kept.begin(), drag.kept.end(), thing) == drag.kept.end())
          editor_.selection.push_back(thing);
      }
      return;
    }

    const Vec3 target = drag.grip + pointer.camera.to_world(drag.to) - pointer.camera.to_world(drag.from);
    const bool is_velocity = drag.handle && drag.handle->tail;
    editor_.document.apply_gesture(is_velocity ? "Set velocity" : "Move", [&](scene::Draft& draft) {
      draft = drag.before;
      if (drag.handle) {
        const Vec3 value = is_velocity
                               ? picker.snapped(target - *drag.handle->tail) / arrow_seconds(editor_.run)
                               : picker.snapped(target);
        std::vector<scene::Change> changes;
        scene::shift_point(draft, drag.handle->path, value - drag.handle->value, changes);
        draft.change(changes);
        return;
      }
      std::vector<scene::Move> moves = drag.moves;
      for (scene::Move& move : moves) move.by += picker.snapped(target) - drag.grip;
      scene::move(draft, moves);
    });
    drag.version = editor_.document.version();
  }

  void release() {
    if (!drag_) return;
    editor_.document.end_gesture();
    if (drag_->was_playing) editor_.run.play(true);
    // Only now, since the inspector may move the scene under the mouse.
    if (!editor_.selection.empty()) editor_.inspecting = true;
    drag_.reset();
  }

  Editor& editor_;
  std::optional<Drag> drag_;
  std::optional<Thing> hovered_;
};

}  // namespace

void install_select_tool(Editor& editor) {
  auto& tool = editor.parts.keep<SelectTool>(editor);
  Parts& parts = editor.parts;
  parts.tools.push_back(
      {.name = "Select",
       .shortcut = ImGuiKey_V,
       .tooltip = "Click or draw a box to select; Shift adds. Drag to move, or drag the ring on its arrow "
                  "to set the starting velocity. Alt turns snapping off.",
       .use = [&tool](const Pointer& pointer) { tool.use(pointer); }});
  parts.overlays.emplace_back([&tool](Canvas& canvas) { tool.draw(canvas); });
  parts.each_frame.emplace_back([&tool] { tool.update(); });
}

}  // namespace phasebox::ui
