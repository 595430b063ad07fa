#include "ui/stage/landing_inset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "ui/canvas.hpp"
#include "ui/stage/landing.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// A row of the inset: a stretch of the caution's values, with the side that must not be reached at the
/// right.
struct Ruler {
  Rect area;
  double low;
  double high;

  float x(double overshoot) const {
    return area.min.x + area.size().x * static_cast<float>((overshoot - low) / (high - low));
  }
  glm::dvec2 at(double overshoot) const { return {x(overshoot), area.center().y}; }
  Rect between(double from, double to) const {
    return {{x(from), area.min.y}, {std::max(x(to), x(from) + 1), area.max.y}};
  }
};

void paint_ruler(Canvas& canvas, const Ruler& ruler, const Landing& landing, Color color) {
  canvas.box(ruler.area, theme().canvas);
  canvas.box(ruler.between(0, ruler.high), faded(theme().wall, 0.22F));
  canvas.box(ruler.between(-landing.threshold, landing.wall ? 0 : landing.threshold),
             faded(theme().good, 0.4F));
  canvas.stroke({ruler.x(0), ruler.area.min.y}, {ruler.x(0), ruler.area.max.y}, {theme().wall, 1.5F});

  // A wall is touched by a ball's edge, and a caution is crossed by its centre.
  constexpr float radius = 9;
  const glm::dvec2 back(landing.wall ? px(radius) : 0, 0);
  float free_from = ruler.area.max.x + px(40);
  std::vector<float> drawn;
  for (const Landing::Trial& trial : landing.trials) {
    const float x = ruler.x(trial.overshoot);
    const auto covered = [&](float other) { return std::abs(other - x) < px(3); };
    if (x > ruler.area.max.x - px(radius) || x < ruler.area.min.x || std::ranges::any_of(drawn, covered))
      continue;
    drawn.push_back(x);
    canvas.screen_mark(ruler.at(trial.overshoot) - back, render::Shape::disc, radius, faded(color, 0.18F));
    canvas.screen_mark(ruler.at(trial.overshoot) - back, render::Shape::ring, radius, faded(color, 0.8F));
    const std::string name = trial.halvings == 0 ? "h" : "h/" + number(std::ldexp(1.0, trial.halvings), 7);
    const WithFont font(Font::tiny);
    const float half = text_size(name).x / 2;
    const auto middle = static_cast<float>(x - back.x);
    if (middle + half > free_from || middle + half > ruler.area.max.x + px(8)) continue;
    canvas.text({middle, ruler.area.max.y + px(1)}, {0.5F, 0}, name, theme().muted, Font::tiny);
    free_from = middle - half - px(5);
  }
  if (landing.landed > ruler.low && landing.landed < ruler.high)
    canvas.screen_mark(ruler.at(landing.landed) - back, render::Shape::disc, radius, color);
}

/// The corner of the scene where it covers least of the story, the tools, the particles, the walls and the
/// landing itself.
Rect inset_area(const Canvas& canvas, glm::vec2 event, std::span<const scene::Wall> walls) {
  const Rect room = canvas.camera().area().grown(-px(12));
  const glm::vec2 size(px(340), px(184));
  std::vector<Rect> corners;
  for (const float top : {room.max.y - size.y - px(16), room.min.y}) {
    for (const float left : {room.max.x - size.x - px(34), room.min.x + px(52)})
      corners.push_back({glm::round(glm::vec2(left, top)), glm::round(glm::vec2(left, top) + size)});
  }
  const auto covered = [&](const Rect& corner) {
    const auto shared = [&](const Rect& other) {
      const glm::vec2 both =
          glm::max(glm::min(corner.max, other.max) - glm::max(corner.min, other.min), 0.0F);
      return both.x * both.y;
    };
    float sum = 4 * shared(Rect{event, event}.grown(px(70)));
    for (const Rect& other : canvas.kept_clear()) sum += shared(other);
    for (const scene::Wall& wall : walls) {
      if (wall.normal || wall.radius) continue;
      const glm::vec2 from = canvas.camera().to_screen(wall.from);
      const glm::vec2 to = canvas.camera().to_screen(wall.to);
      sum += shared(Rect{glm::min(from, to), glm::max(from, to)}.grown(px(12)));
    }
    return sum;
  };
  return std::ranges::min(corners, {}, covered);
}

void paint_inset(Canvas& canvas, const Landing& landing, Color color, const scene::Scene& scene) {
  const glm::vec2 event =
      landing.place ? canvas.camera().to_screen(*landing.place) : canvas.camera().area().min - 1.0F;
  const Rect area = inset_area(canvas, event, scene.walls);
  if (canvas.camera().area().contains(event) && !area.grown(px(20)).contains(event)) {
    const glm::vec2 nearest = glm::clamp(event, area.min, area.max);
    canvas.screen_mark(event, render::Shape::ring, 18, theme().muted);
    canvas.stroke(event + px(18) * glm::normalize(nearest - event), nearest, {faded(theme().muted, 0.5F), 1});
  }
  canvas.box(area.grown(px(1)), theme().border);
  canvas.box(area, theme().panel);
  canvas.keep_clear(area.grown(px(4)));
  name_area("Landing on " + landing.name, area);

  const Rect inside = area.grown(-px(10));
  const auto row = [&](float top) {
    return Rect{{inside.min.x, inside.min.y + px(top)}, {inside.max.x, inside.min.y + px(top + 30)}};
  };
  const double farthest = std::max(landing.trials.front().overshoot, 6 * landing.threshold);
  const Ruler whole{row(26), -0.22 * farthest, 1.1 * farthest};
  const Ruler close{row(100), -2.6 * landing.threshold, 7 * landing.threshold};
  canvas.stroke({whole.x(close.low), whole.area.max.y}, close.area.min, {theme().border, 1});
  canvas.stroke({whole.x(close.high), whole.area.max.y}, {close.area.max.x, close.area.min.y},
                {theme().border, 1});
  paint_ruler(canvas, whole, landing, color);
  paint_ruler(canvas, close, landing, color);

  const std::string count =
      fmt::format("{} {} too far", landing.trials.size(), landing.trials.size() == 1 ? "trial" : "trials");
  canvas.text(inside.min, {0, 0}, count + ", then it lands", theme().text, Font::small);
  const double magnification = (whole.high - whole.low) / (close.high - close.low);
  canvas.text({inside.max.x, close.area.min.y - px(2)}, {1, 1},
              (magnification < 100 || magnification > 1e9
                   ? number(magnification, 2)
                   : base::format_count(static_cast<std::uint64_t>(10 * std::round(magnification / 10)))) +
                  " times larger",
              theme().muted, Font::tiny);
  canvas.text({inside.min.x, inside.max.y + px(3)}, {0, 1},
              fmt::format("green: within the threshold, {}", number(landing.threshold)), theme().good,
              Font::tiny);
}

}  // namespace

void install_landing_inset(Parts& parts, Run& run, Viewer& viewer) {
  parts.overlays.emplace_back([&run, &viewer](Canvas& canvas) {
    const sim::Frame& frame = run.frame();
    const glm::vec2 room = canvas.camera().area().size();
    if (!viewer.view.inset || !viewer.view.rejected || viewer.close_up || room.x < px(520) ||
        room.y < px(260))
      return;
    // The selected lane's if it has one, else the first.
    for (std::size_t k = 0; k <= frame.lanes.size(); ++k) {
      const std::size_t lane = k == 0 ? run.selected_lane : k - 1;
      const auto landing = canvas.shows(lane) ? latest_landing(frame, lane) : std::nullopt;
      // While the run plays it stays for a few seconds, and then gives the corner back.
      const bool recent = landing && (!run.playing() || frame.clock - landing->t < 4 * viewer.view.speed);
      if (recent)
        return paint_inset(canvas, *landing, lane_look(frame.lanes[lane].style).color, *frame.scene);
    }
  });
  parts.actions.push_back(
      {.name = "Magnify landings",
       .menu = Menu::view,
       .group = 40,
       .tooltip =
           "Show the latest landing on a caution or a wall in an inset, with its trials and its threshold",
       .enabled = [&run] { return has_events(run.scene()); },
       .checked = [&viewer] { return viewer.view.inset; },
       .run = [&viewer] { viewer.view.inset = !viewer.view.inset; }});
}

}  // namespace phasebox::ui
