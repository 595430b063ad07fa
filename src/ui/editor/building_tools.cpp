// The tools that add, pin and erase. Each shows what it will do during a drag, and does it on release.

#include <algorithm>

#include "base/text.hpp"
#include "scene/edit/things.hpp"
#include "sim/open.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Gesture;
using scene::Thing;

/// One of a kind's own tools.
class BuildingTool {
 public:
  BuildingTool(Editor& editor, const scene::Kind& kind, const scene::Tool& tool)
      : editor_(editor), kind_(kind), tool_(tool) {}

  void use(const Pointer& pointer) {
    const Picker picker(editor_, pointer.camera, pointer.lane);
    // An edit in the middle of a drag would leave the stroke pointing at other things.
    if (!stroke_ || !stroke_->down || version_ != editor_.document.version()) {
      stroke_ = Stroke{.from = aim(picker, pointer),
                       .pressed_at = pointer.screen,
                       .down = pointer.pressed,
                       .spacing = px(28) / pointer.camera.scale()};
      version_ = editor_.document.version();
    }
    used_in_frame_ = ImGui::GetFrameCount();
    Stroke& stroke = *stroke_;
    stroke.to = aim(picker, pointer);
    stroke.dragged = glm::distance(stroke.pressed_at, pointer.screen) > px(10);
    if (tool_.gesture == Gesture::toss)
      stroke.to.point = stroke.from.point + picker.snapped(stroke.to.point - stroke.from.point);
    if (stroke.down && !pointer.down) {
      if (pointer.released) finish(stroke);
      stroke_.reset();
    }
  }

  void draw(Canvas& canvas) {
    if (ImGui::GetFrameCount() > used_in_frame_ + 1 || version_ != editor_.document.version())
      stroke_.reset();
    if (!stroke_) return;
    const Stroke& stroke = *stroke_;
    const Color color = theme().accent;
    const Picker picker(editor_, canvas.camera(), canvas.lane().value_or(editor_.run.selected_lane));
    for (const scene::End& end : {stroke.from, tool_.gesture == Gesture::toss ? stroke.from : stroke.to}) {
      canvas.mark(picker.place_of(end), render::Shape::ring, end.particle ? 13 : 6, color);
    }
    const Vec3 from = picker.place_of(stroke.from);
    const Vec3 to = stroke.to.point;
    if (!stroke.dragged) {
      canvas.label(from, number(from.x, 6) + ", " + number(from.y, 6), theme().muted, Font::small, 16);
    } else if (tool_.gesture == Gesture::toss) {
      canvas.arrow(from, to, {color, 2});
      canvas.label(to, "v = " + number(glm::distance(from, to) / arrow_seconds(editor_.run)), color);
    } else if (tool_.preview != nullptr) {
      for (const auto& line : tool_.preview(placement(editor_.scene(), editor_.document.source(), stroke))) {
        canvas.polyline(line, {color, 1.5F});
        canvas.mark(line.front(), render::Shape::disc, 3, color);
      }
    } else {
      canvas.line(from, to, {color, tool_.gesture == Gesture::line ? 4.0F : 2.0F});
      canvas.label((from + to) / 2.0, number(glm::distance(from, to)), color);
    }
  }

 private:
  struct Stroke {
    scene::End from;  ///< With its place in `point` even if it is a particle.
    scene::End to;
    glm::vec2 pressed_at{0};
    bool down = false;
    bool dragged = false;
    double spacing = 0;
  };

  /// A link's end takes hold of a particle, and a line's joins another's, so that corners are closed.
  scene::End aim(const Picker& picker, const Pointer& pointer) const {
    if (const auto particle =
            tool_.gesture == Gesture::join ? picker.particle_at(pointer.screen) : std::nullopt) {
      return {particle, picker.place_of({particle})};
    }
    const bool snaps = tool_.gesture == Gesture::line && kind_.handles != nullptr;
    for (std::size_t i = 0; snaps && i < kind_.list.count(editor_.scene()); ++i) {
      for (const scene::Handle& handle : kind_.handles(editor_.scene(), i)) {
        if (glm::distance(pointer.camera.to_screen(handle.value), pointer.screen) < reach())
          return {.point = handle.value};
      }
    }
    return {.point = picker.snapped(pointer.world)};
  }

  scene::Placement placement(const scene::Scene& scene, const Draft& draft, const Stroke& stroke) const {
    const Vec3 arrow = stroke.dragged ? stroke.to.point - stroke.from.point : Vec3{0};
    return {scene,
            draft,
            stroke.from,
            stroke.to,
            arrow / arrow_seconds(editor_.run),
            stroke.spacing,
            editor_.run.lane().settings.dt};
  }

  Thing add(Draft& draft, Stroke stroke) const {
    const scene::Scene& scene = editor_.scene();
    if (tool_.gesture != Gesture::join || stroke.from.particle || stroke.to.particle)
      return scene::add(draft, scene, kind_, tool_.make(placement(scene, draft, stroke)));
    // From nothing to nothing, it needs a particle of its own.
    const Thing bob = scene::add_example(draft, scene, particle_kind(scene), stroke.to.point);
    const scene::Document with_bob = sim::checked_document(draft.text(), {});
    stroke.to.particle = static_cast<std::uint32_t>(bob.index);
    return scene::add(draft, with_bob.scene(), kind_, tool_.make(placement(with_bob.scene(), draft, stroke)));
  }

  void finish(const Stroke& stroke) {
    if (tool_.gesture != Gesture::toss && (!stroke.dragged || stroke.from.point == stroke.to.point)) {
      editor_.notices.notify("Drag from one end to the other.");
      return;
    }
    editor_.add("Add " + base::lowercase(tool_.name), [&](Draft& draft) { return add(draft, stroke); });
    keep_in_view(stroke.from.point);
    if (tool_.gesture != Gesture::toss) keep_in_view(stroke.to.point);
  }

  /// A wide window shows more than the view asks for. What is built there must show on a projector too.
  void keep_in_view(const Vec3& point) {
    scene::View& view = editor_.viewer.view;
    if (view.orbit || !view.center) return;
    if (view.width) view.width = std::max(*view.width, 2 * std::abs(point.x - view.center->x));
    if (view.height) view.height = std::max(*view.height, 2 * std::abs(point.y - view.center->y));
  }

  Editor& editor_;
  const scene::Kind& kind_;
  const scene::Tool& tool_;
  std::optional<Stroke> stroke_;
  std::uint64_t version_ = 0;
  int used_in_frame_ = 0;
};

/// Pins or erases all that the mouse passes over while its button is down.
class SweepingTool {
 public:
  enum class Job { pin, erase };

  SweepingTool(Editor& editor, Job job) : editor_(editor), job_(job) {}

  void use(const Pointer& pointer) {
    if (!down_ || version_ != editor_.document.version()) {
      forget();
      down_ = pointer.pressed;
      version_ = editor_.document.version();
    }
    used_in_frame_ = ImGui::GetFrameCount();
    const Picker picker(editor_, pointer.camera, pointer.lane);
    const auto note = [](auto& list, const auto& hit) {
      if (hit && std::ranges::count(list, *hit) == 0) list.push_back(*hit);
    };
    if (job_ == Job::erase) note(things_, picker.thing_at(pointer.screen));
    if (job_ == Job::pin) note(particles_, picker.particle_at(pointer.screen));
    if (!down_ || pointer.down) return;
    if (pointer.released && job_ == Job::erase) editor_.erase(things_);
    if (pointer.released && job_ == Job::pin) editor_.apply("Pin", [&](Draft& draft) { toggle_pins(draft); });
    forget();
  }

  void draw(Canvas& canvas) {
    if (ImGui::GetFrameCount() > used_in_frame_ + 1 || version_ != editor_.document.version()) forget();
    if (things_.empty() && particles_.empty()) return;
    const Picker picker(editor_, canvas.camera(), canvas.lane().value_or(editor_.run.selected_lane));
    for (const Thing thing : things_) picker.highlight(canvas, thing, theme().danger);
    for (const std::uint32_t particle : particles_)
      canvas.mark(picker.place_of({particle}), render::Shape::ring, 13, theme().accent);
  }

 private:
  void forget() {
    down_ = false;
    things_.clear();
    particles_.clear();
  }

  void toggle_pins(Draft& draft) const {
    const scene::Scene& scene = editor_.scene();
    std::map<Thing, std::vector<std::size_t>> members;
    for (const std::uint32_t particle : particles_) {
      const Thing owner = owner_of(scene, particle);
      members[owner].push_back(particle - particles_of(scene, owner).first);
    }
    for (const auto& [owner, touched] : members) {
      if (owner.kind->makes.toggle_pins != nullptr)
        owner.kind->makes.toggle_pins(draft, scene, owner.index, touched);
    }
  }

  Editor& editor_;
  Job job_;
  bool down_ = false;
  std::vector<Thing> things_;
  std::vector<std::uint32_t> particles_;
  std::uint64_t version_ = 0;
  int used_in_frame_ = 0;
};

template <class AnyTool>
void offer_tool(Editor& editor, AnyTool& tool, const char* name, char letter, const char* tooltip,
                bool with_tracers) {
  editor.parts.tools.push_back(
      {.name = name,
       .shortcut = letter == 0 ? ImGuiKey_None : static_cast<ImGuiKey>(ImGuiKey_A + (letter - 'A')),
       .tooltip = tooltip,
       .available = [&editor, with_tracers] { return with_tracers || !editor.run.scene().tracers; },
       .use = [&tool](const Pointer& pointer) { tool.use(pointer); }});
  editor.parts.overlays.emplace_back([&tool](Canvas& canvas) { tool.draw(canvas); });
}

}  // namespace

void install_building_tools(Editor& editor) {
  Parts& parts = editor.parts;
  for (const scene::Kind& kind : kinds_of(editor.scene())) {
    for (const scene::Tool& tool : kind.tools) {
      const bool with_tracers = kind.with_tracers && tool.gesture == Gesture::toss;
      offer_tool(editor, parts.keep<BuildingTool>(editor, kind, tool), tool.name, tool.shortcut, tool.help,
                 with_tracers);
    }
  }
  offer_tool(editor, parts.keep<SweepingTool>(editor, SweepingTool::Job::pin), "Pin", 'N',
             "Click a particle, of a cloth too, to fix it or free it.", false);
  offer_tool(editor, parts.keep<SweepingTool>(editor, SweepingTool::Job::erase), "Erase", 'E',
             "Click or sweep over things to erase them and what depends on them.", true);
}

}  // namespace phasebox::ui
