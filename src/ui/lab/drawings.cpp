#include "ui/lab/drawings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "elements/registry.hpp"
#include "scene/variables.hpp"
#include "sim/probe.hpp"
#include "ui/lanes.hpp"

namespace phasebox::ui {
namespace {

constexpr int mesh_columns = 72;
constexpr int mesh_rows = 48;
constexpr int contours = 13;

/// The focus particle's energy as an expression of its position, leaving out its bonds to other particles.
std::string landscape_of(const scene::Scene& scene, std::uint32_t focus) {
  std::string sum;
  for (const scene::Force& force : scene.forces) {
    const bool acts = !force.on || std::ranges::find(*force.on, focus) != force.on->end();
    if (acts && force.potential) sum += "+(" + *force.potential + ")";
  }
  if (focus >= scene.particles.size()) return sum;
  const scene::Particle& particle = scene.particles[focus];
  for (const scene::Spring& spring : scene.springs) {
    const scene::End& far = spring.from.particle == focus ? spring.to : spring.from;
    if (far.particle || (spring.from.particle != focus && spring.to.particle != focus)) continue;
    sum += fmt::format("+{}/2*(sqrt((x-{})^2+(y-{})^2+(z-{})^2)-{})^2", spring.stiffness, far.point.x,
                       far.point.y, far.point.z,
                       spring.rest_length.value_or(glm::distance(far.point, particle.position)));
  }
  const Vec3 weight = particle.mass * scene.world.gravity;
  if (weight != Vec3{0}) sum += fmt::format("-({}*x+{}*y+{}*z)", weight.x, weight.y, weight.z);
  return sum.size() > 4000 ? "" : sum;
}

struct Post {
  glm::vec2 at;
  double height;  ///< In contour intervals.
};

void paint_facet(Canvas& canvas, const std::array<Post, 3>& posts) {
  if (!std::isfinite(posts[0].height + posts[1].height + posts[2].height)) return;
  const auto corner = [&](const Post& post) {
    const auto share = static_cast<float>(post.height / contours);
    return render::Corner{post.at,
                          faded(mixed(theme().accent, theme().warning, share), 0.26F - 0.14F * share)};
  };
  canvas.triangle(corner(posts[0]), corner(posts[1]), corner(posts[2]));
}

void paint_contours(Canvas& canvas, const std::array<Post, 3>& posts) {
  if (!std::isfinite(posts[0].height + posts[1].height + posts[2].height)) return;
  const auto [low, high] = std::minmax({posts[0].height, posts[1].height, posts[2].height});
  for (int level = static_cast<int>(low) + 1; level <= high; ++level) {
    std::array<glm::vec2, 3> ends{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const Post& from = posts[i];
      const Post& to = posts[(i + 1) % 3];
      if ((from.height < level) == (to.height < level)) continue;
      ends[count++] =
          from.at + static_cast<float>((level - from.height) / (to.height - from.height)) * (to.at - from.at);
    }
    canvas.stroke(ends[0], ends[1], {mixed(theme().canvas, theme().muted, 0.7F), 1});
  }
}

/// Each step's rectangle has the area that the step really added to y, whatever the method.
void paint_rectangles(Canvas& canvas, const sim::LaneFrame& lane, double clock) {
  const std::vector<sim::Sample>& samples = lane.trace.samples;
  const Color color = lane_look(lane.style).color;
  for (std::size_t i = 1; i < samples.size() && samples[i - 1].t < clock - 1e-9; ++i) {
    const Vec3 from = samples[i - 1].position;
    const Vec3 to = samples[i].position;
    if (samples[i].h == 0 || lane.trace.skips_to(i) || to.x == from.x) continue;
    const double height = (to.y - from.y) / (to.x - from.x);
    const std::array<Vec3, 4> corners{{{from.x, 0, 0}, {from.x, height, 0}, {to.x, height, 0}, {to.x, 0, 0}}};
    canvas.fill(corners, faded(color, 0.25F));
    canvas.polyline(corners, {color, 1});
  }
  const std::size_t reached = samples_until(lane.trace, clock + 1e-9);
  if (reached < 2 || !canvas.lane()) return;
  const Vec3 first = samples.front().position;
  const Vec3 last = samples[reached - 1].position;
  canvas.text(canvas.camera().to_screen({(first.x + last.x) / 2, 0, 0}) + glm::vec2(0, px(4)), {0.5F, 0},
              fmt::format("area {:.3f}", last.y - first.y), color, Font::strong);
}

/// dy/dx along the x axis, at the time when the focus would pass.
void paint_integrand(Canvas& canvas, sim::Probe& dx, sim::Probe& dy, Vec3 start) {
  const Rect area = canvas.camera().area();
  std::vector<Vec3> curve;
  for (int i = 0; i <= 4 * mesh_columns; ++i) {
    const double x =
        canvas.camera().to_world(area.min + area.size() * (static_cast<float>(i) / (4 * mesh_columns))).x;
    const double t = (x - start.x) / dx(start, 0);
    curve.emplace_back(x, dy({x, 0, 0}, t) / dx({x, 0, 0}, t), 0);
  }
  canvas.polyline(curve, {theme().text, 2});
}

}  // namespace

void paint_landscape(Canvas& canvas, const std::function<double(Vec3)>& energy) {
  const Rect area = canvas.camera().area();
  std::vector<Post> posts;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (int j = 0; j <= mesh_rows; ++j) {
    for (int i = 0; i <= mesh_columns; ++i) {
      const glm::vec2 at = area.min + area.size() * glm::vec2(i, j) / glm::vec2(mesh_columns, mesh_rows);
      const double value = energy(canvas.camera().to_world(at));
      posts.push_back({at, value});
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  // The square root spaces a bowl's contours evenly.
  for (Post& post : posts) post.height = contours * std::sqrt((post.height - low) / (high - low));
  for (const auto paint : {paint_facet, paint_contours}) {
    for (std::size_t i = 0; i + mesh_columns + 1 < posts.size(); ++i) {
      if (i % (mesh_columns + 1) == mesh_columns) continue;
      paint(canvas, {posts[i], posts[i + 1], posts[i + mesh_columns + 1]});
      paint(canvas, {posts[i + 1], posts[i + mesh_columns + 2], posts[i + mesh_columns + 1]});
    }
  }
}

bool has_landscape(const sim::Frame& frame) {
  if (scene::stage_field(*frame.scene).energy) return true;
  return frame.focus && !landscape_of(*frame.scene, *frame.focus).empty();
}

struct LabDrawings::Fields {
  Fields(std::shared_ptr<const scene::Scene> from, std::uint32_t particle)
      : scene(std::move(from)), focus(particle), model(elements::make_model(*scene)) {
    if (const std::string text = landscape_of(*scene, focus); !text.empty()) energy.emplace(*model, text);
    const std::vector<std::string> rates = scene::stage_field(*scene).rates;
    if (rates.empty()) return;
    dx.emplace(*model, rates[0]);
    dy.emplace(*model, rates[1]);
  }

  std::shared_ptr<const scene::Scene> scene;
  std::uint32_t focus;
  std::shared_ptr<const physics::Model> model;
  std::optional<sim::Probe> energy, dx, dy;
};

LabDrawings::LabDrawings() = default;
LabDrawings::~LabDrawings() = default;

void LabDrawings::paint(Canvas& canvas, const sim::Frame& frame, const scene::View& view) {
  if ((!view.landscape && !view.rectangles) || !frame.focus || view.orbit) return;
  if (!fields_ || fields_->scene != frame.scene || fields_->focus != *frame.focus) {
    fields_ = std::make_unique<Fields>(frame.scene, *frame.focus);
  }
  if (view.landscape && fields_->energy)
    paint_landscape(canvas, [&](Vec3 at) { return (*fields_->energy)(at, frame.clock); });
  if (!view.rectangles || !fields_->dx) return;
  for (std::size_t i = 0; i < frame.lanes.size(); ++i) {
    if (canvas.shows(i)) paint_rectangles(canvas, frame.lanes[i], frame.clock);
  }
  const ode::Vector& start = fields_->model->start();
  paint_integrand(canvas, *fields_->dx, *fields_->dy, fields_->model->positions(start)[fields_->focus]);
}

}  // namespace phasebox::ui
