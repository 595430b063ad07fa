// The tools that add, pin and erase. Each shows what it will do during a drag, and does it on release.

#include <algorithm>
#include <array>
#include <cmath>

#include "output/scale.hpp"
#include "scene/edit/things.hpp"
#include "scene/words.hpp"
#include "sim/open.hpp"
#include "ui/editor/picking.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

using scene::Draft;
using scene::Kind;
using scene::Thing;
using scene::Value;

enum class Job { particle, spring, wall, pin, chain, cloth, erase };

struct Stroke {
  Job job = Job::particle;
  scene::SpringEnd from;  ///< With its place in `point` even if it is a particle.
  scene::SpringEnd to;
  bool down = false;
  bool dragged = false;
  double spacing = 0;  ///< Of a chain's or a cloth's particles.
  std::vector<Thing> touched;
};

scene::Grid grid_of(const Stroke& stroke, double dt) {
  const Vec3 span = stroke.to.point - stroke.from.point;
  const auto links = [&](double length) {
    return std::clamp(std::round(std::abs(length) / stroke.spacing), 1.0, 60.0);
  };
  const bool chain = stroke.job == Job::chain;
  const double columns = links(chain ? glm::length(span) : std::hypot(span.x, span.z));
  const double rows = chain ? 0 : links(span.y);
  // As stiff as RK4 can bear at this step, up to what holds its own weight well.
  const double slowness = output::round_step(std::max(dt / 0.01, 1.0));
  scene::Grid grid{.count = {static_cast<std::uint32_t>(columns) + 1, static_cast<std::uint32_t>(rows) + 1},
                   .origin = stroke.from.point,
                   .across = span / columns,
                   .mass = 0.01,
                   .radius = output::round_step(stroke.spacing / 12),
                   .stiffness = scene::without_noise(60 / (slowness * slowness)),
                   .damping = scene::without_noise(0.05 / slowness)};
  if (!chain) {
    grid.origin.y = std::max(stroke.from.point.y, stroke.to.point.y);
    grid.across.y = 0;
    grid.down = {0, -std::max(std::abs(span.y), stroke.spacing) / rows, 0};
  }
  return grid;
}

class BuildingTools {
 public:
  explicit BuildingTools(Editor& editor) : editor_(editor) {}

  void use(Job job, const Pointer& pointer) {
    const Picker picker(editor_, pointer.camera, pointer.lane);
    // An edit in the middle of a drag would leave the stroke pointing at other things.
    if (!stroke_ || !stroke_->down || stroke_->job != job || version_ != editor_.document.version()) {
      stroke_ = Stroke{.job = job, .from = aim(job, picker, pointer), .down = pointer.pressed};
      stroke_->spacing = px(28) / pointer.camera.scale();
      pressed_at_ = pointer.screen;
      version_ = editor_.document.version();
    }
    used_in_frame_ = ImGui::GetFrameCount();
    Stroke& stroke = *stroke_;
    stroke.to = aim(job, picker, pointer);
    stroke.dragged = glm::distance(pressed_at_, pointer.screen) > px(10);
    if (job == Job::particle)
      stroke.to.point = stroke.from.point + picker.snapped(stroke.to.point - stroke.from.point);
    if (job == Job::erase || job == Job::pin) {
      const std::optional<Thing> hit = picker.thing_at(pointer.screen);
      const bool wanted =
          hit && (job == Job::erase || hit->kind == Kind::particle || hit->kind == Kind::grid);
      if (wanted && std::count(stroke.touched.begin(), stroke.touched.end(), *hit) == 0)
        stroke.touched.push_back(*hit);
    }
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
    const Color color = stroke.job == Job::erase ? theme().danger : theme().accent;
    const Picker picker(editor_, canvas.camera(), canvas.lane().value_or(editor_.run.selected_lane));
    for (const Thing thing : stroke.touched) picker.highlight(canvas, thing, color);
    if (stroke.job == Job::erase || stroke.job == Job::pin) return;

    for (const scene::SpringEnd& end : {stroke.from, stroke.job == Job::particle ? stroke.from : stroke.to}) {
      canvas.mark(picker.place_of(end), render::Shape::ring, end.particle ? 13 : 6, color);
    }
    const Vec3 from = picker.place_of(stroke.from);
    const Vec3 to = stroke.to.point;
    if (!stroke.dragged) {
      canvas.label(from, number(from.x, 6) + ", " + number(from.y, 6), theme().muted, Font::small, 16);
    } else if (stroke.job == Job::particle) {
      canvas.arrow(from, to, {color, 2});
      canvas.label(to, "v = " + number(glm::distance(from, to) / arrow_seconds(editor_.run)), color);
    } else if (stroke.job == Job::chain || stroke.job == Job::cloth) {
      draw_grid(canvas, grid_of(stroke, editor_.run.lane().settings.dt), color);
    } else {
      canvas.line(from, to, {color, stroke.job == Job::wall ? 4.0F : 2.0F});
      canvas.label((from + to) / 2.0, number(glm::distance(from, to)), color);
    }
  }

 private:
  static void draw_grid(Canvas& canvas, const scene::Grid& grid, Color color) {
    const auto at = [&](double i, double j) { return grid.origin + i * grid.across + j * grid.down; };
    const auto [columns, rows] = grid.count;
    for (std::uint32_t j = 0; j < rows; ++j) canvas.line(at(0, j), at(columns - 1, j), {color, 1});
    for (std::uint32_t i = 0; i < columns; ++i) {
      canvas.line(at(i, 0), at(i, rows - 1), {color, 1});
      canvas.mark(at(i, 0), render::Shape::disc, 3, color);
    }
  }

  /// A spring's end takes hold of a particle, and a wall's joins another wall's, so that corners are closed.
  scene::SpringEnd aim(Job job, const Picker& picker, const Pointer& pointer) const {
    if (const auto particle = job == Job::spring ? picker.particle_at(pointer.screen) : std::nullopt) {
      return {particle, picker.place_of({particle})};
    }
    for (const scene::Wall& wall : editor_.scene().walls) {
      if (job != Job::wall || wall.normal) continue;
      for (const Vec3& end : {wall.from, wall.to}) {
        if (glm::distance(pointer.camera.to_screen(end), pointer.screen) < reach()) return {.point = end};
      }
    }
    return {.point = picker.snapped(pointer.world)};
  }

  Thing add_particle(Draft& draft, const Stroke& stroke) const {
    const Thing particle = scene::add_particle(draft, editor_.scene(), stroke.from.point);
    if (!stroke.dragged || editor_.scene().flow) return particle;
    std::vector<scene::Change> changes;
    const Vec3 velocity = (stroke.to.point - stroke.from.point) / arrow_seconds(editor_.run);
    scene::shift_point(draft, particle.path() / "velocity", velocity, changes);
    draft.change(changes);
    return particle;
  }

  Thing add_spring(Draft& draft, const Stroke& stroke) const {
    if (stroke.from.particle || stroke.to.particle) {
      return scene::add_spring(draft, editor_.scene(), stroke.from, stroke.to);
    }
    // From nothing to nothing is a pendulum.
    const Thing bob = scene::add_particle(draft, editor_.scene(), stroke.to.point);
    const scene::Document with_bob = sim::checked_document(draft.text(), {});
    return scene::add_spring(draft, with_bob.scene(), stroke.from, {static_cast<std::uint32_t>(bob.index)});
  }

  void toggle_pin(Draft& draft, Thing thing) const {
    if (thing.kind == Kind::particle) {
      const bool fixed = editor_.scene().particles[thing.index].fixed;
      draft.change({{thing.path() / "fixed", fixed ? std::nullopt : std::optional(Value::boolean(true))}});
      return;
    }
    const auto next = static_cast<std::size_t>(editor_.scene().grids[thing.index].pin) + 1;
    draft.set(thing.path() / "pin", Value::text(scene::pin_words.at(next % scene::pin_words.size())));
  }

  void finish(const Stroke& stroke) {
    const scene::Scene& scene = editor_.scene();
    if (stroke.job == Job::particle) {
      editor_.add("Add particle", [&](Draft& draft) { return add_particle(draft, stroke); });
    } else if (stroke.job == Job::erase) {
      editor_.erase(stroke.touched);
    } else if (stroke.job == Job::pin) {
      editor_.apply("Pin", [&](Draft& draft) {
        for (const Thing thing : stroke.touched) toggle_pin(draft, thing);
      });
    } else if (!stroke.dragged || stroke.from.point == stroke.to.point) {
      editor_.notices.notify("Drag from one end to the other.");
    } else if (stroke.job == Job::spring) {
      editor_.add("Add spring", [&](Draft& draft) { return add_spring(draft, stroke); });
    } else if (stroke.job == Job::wall) {
      editor_.add("Add wall",
                  [&](Draft& draft) { return add_wall(draft, scene, stroke.from.point, stroke.to.point); });
    } else {
      editor_.add(stroke.job == Job::chain ? "Add chain" : "Add cloth", [&](Draft& draft) {
        return add_grid(draft, scene, grid_of(stroke, editor_.run.lane().settings.dt));
      });
    }
  }

  Editor& editor_;
  std::optional<Stroke> stroke_;
  glm::vec2 pressed_at_{0};
  std::uint64_t version_ = 0;
  int used_in_frame_ = 0;
};

}  // namespace

void install_building_tools(Editor& editor) {
  struct Description {
    Job job;
    const char* name;
    ImGuiKey key;
    const char* tooltip;
  };
  constexpr std::array descriptions{
      Description{Job::particle, "Particle", ImGuiKey_P,
                  "Click to add a particle, or drag to give it a velocity too."},
      Description{
          Job::spring, "Spring", ImGuiKey_S,
          "Drag from a particle to another, or to a fixed point. In empty space it makes a pendulum."},
      Description{Job::wall, "Wall", ImGuiKey_W, "Drag to draw a wall. Its ends join those of other walls."},
      Description{Job::pin, "Pin", ImGuiKey_N,
                  "Click a particle to fix it or free it, or a chain or a cloth to change how it hangs."},
      Description{Job::chain, "Chain", ImGuiKey_C, "Drag to lay a chain, which hangs from where you began."},
      Description{Job::cloth, "Cloth", ImGuiKey_L,
                  "Drag a box to make a cloth, which hangs by its top corners."},
      Description{Job::erase, "Erase", ImGuiKey_E,
                  "Click or sweep over things to erase them and what depends on them."}};

  auto& tools = editor.parts.keep<BuildingTools>(editor);
  Parts& parts = editor.parts;
  for (const Description& tool : descriptions) {
    const bool in_flows = tool.job == Job::particle || tool.job == Job::erase;
    parts.tools.push_back(
        {.name = tool.name,
         .shortcut = tool.key,
         .tooltip = tool.tooltip,
         .available = [&editor, in_flows] { return in_flows || !editor.run.scene().flow; },
         .use = [&tools, job = tool.job](const Pointer& pointer) { tools.use(job, pointer); }});
  }
  parts.overlays.emplace_back([&tools](Canvas& canvas) { tools.draw(canvas); });
}

}  // namespace phasebox::ui
