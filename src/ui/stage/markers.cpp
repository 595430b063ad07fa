#include "ui/stage/markers.hpp"

#include <algorithm>

#include "expr/tokens.hpp"
#include "physics/mobility.hpp"
#include "physics/scope.hpp"
#include "scene/edit/respell.hpp"
#include "scene/particles.hpp"
#include "scene/profiles.hpp"
#include "scene/variables.hpp"
#include "ui/lab/drawings.hpp"
#include "ui/stage/backdrop.hpp"
#include "ui/stage/nullclines.hpp"

namespace phasebox::ui {
namespace {

std::optional<std::size_t> origin_of(const std::vector<scene::Marker>& markers, std::size_t i) {
  if (!markers[i].from || markers[i].from->marker.empty()) return std::nullopt;
  return std::ranges::find(markers, markers[i].from->marker, &scene::Marker::name) - markers.begin();
}

/// From a marker back along the lines, until they end or come round.
std::vector<Vec3> chain_from(const std::vector<scene::Marker>& markers, const sim::LaneFrame& lane,
                             std::size_t first) {
  std::vector<Vec3> corners;
  for (std::size_t i = first; corners.size() < markers.size();) {
    corners.emplace_back(lane.markers[i]);
    const std::optional<std::size_t> next = origin_of(markers, i);
    if (!next && markers[i].from) corners.push_back(markers[i].from->point);
    if (!next || next == first) break;
    i = *next;
  }
  return corners;
}

std::vector<std::string> axis_names(const scene::Scene& scene) {
  if (scene::is_drawn_as_profiles(scene)) {
    const std::vector<scene::Profile> rows = scene::profiles_of(scene);
    return {"place", rows.size() == 1 ? rows[0].variable->name : "value"};
  }
  const std::vector<scene::Marker>& own = scene.others.of<scene::Marker>();
  if (own.empty() || scene::particle_count(scene) > 0) return scene::phase_axes(scene);
  // A leading marker at (S, I) is the author's choice of axes.
  const auto is_bare = [](const std::string& text) {
    const std::vector<expr::Token> tokens = expr::tokenize(text);
    return tokens.size() == 2 && tokens[0].kind == expr::Token::Kind::name;
  };
  const scene::VectorExpression& place = own[scene::leading_marker(scene).value_or(0)].position;
  if (!is_bare(place[0]) || !is_bare(place[1])) return {};
  return {place.begin(), place.begin() + (is_bare(place[2]) ? 3 : 2)};
}

}  // namespace

void paint_markers(Canvas& canvas, const sim::LaneFrame& lane, const LaneLook& look, bool alone,
                   float opacity, float swell) {
  if (lane.markers.empty()) return;
  const std::vector<scene::Marker> markers = scene::drawn_markers(lane.model->scene());
  const auto color_of = [&](std::size_t i) {
    return faded(alone && markers[i].color ? from_rgb(*markers[i].color) : look.color, opacity);
  };
  for (std::size_t i = 0; i < markers.size(); ++i) {
    if (markers[i].filled) canvas.fill(chain_from(markers, lane, i), faded(color_of(i), 0.3F));
    if (!markers[i].from) continue;
    const std::optional<std::size_t> origin = origin_of(markers, i);
    canvas.line(origin ? Vec3(lane.markers[*origin]) : markers[i].from->point, lane.markers[i],
                {color_of(i), 2.2F});
    if (!origin) canvas.mark(markers[i].from->point, render::Shape::disc, 4.5F, faded(theme().text, opacity));
  }
  const float usual = markers.size() > 8 ? 4.5F : markers.size() > 2 ? 6.0F : 8.5F;
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const float radius = swell + (markers[i].trail ? usual : 0.6F * usual);
    canvas.mark(lane.markers[i], look.marker, radius + 1.5F, faded(theme().canvas, 0.8F * opacity));
    canvas.mark(lane.markers[i], look.marker, radius, color_of(i));
    if (!alone && markers[i].color)
      canvas.mark(lane.markers[i], render::Shape::disc, 0.55F * radius,
                  faded(from_rgb(*markers[i].color), opacity));
  }
}

void paint_axis_names(Canvas& canvas, const scene::Scene& scene, const scene::View& view) {
  std::vector<std::string> names = axis_names(scene);
  if (names.empty()) return;
  std::ranges::transform(names, names.begin(), scene::with_primes);
  const Rect area = canvas.camera().area();
  if (view.orbit) {
    names.resize(3, "0");
    canvas.text({area.center().x, area.max.y - px(8)}, {0.5F, 1},
                "x is " + names[0] + ", y is " + names[1] + ", z is " + names[2], theme().text);
    return;
  }
  // In the corner where the grid's two rows of numbers meet, which is furthest from the scene.
  canvas.backed_text(area.max - glm::vec2(px(52), px(22)), {1, 1}, names[0] + " →    " + names[1] + " ↑",
                     theme().text, Font::strong);
}

class FieldPainter::Field {
 public:
  explicit Field(const physics::Model& model) : scope_(model.scene()) {
    const scene::Scene& scene = model.scene();
    if (has_nullclines(scene)) nullclines_.emplace(scene);
    const scene::StageField field = scene::stage_field(scene);
    for (const std::string& axis : field.axes) axes_.push_back(scope_.resolve(axis));
    for (const std::string& rate : field.rates) rates_.push_back(scope_.compile(rate));
    if (field.energy) energy_ = scope_.compile(*field.energy);
    // Named particles and sums are as they start.
    if (!rates_.empty()) scope_.load(model.positions(model.start()), {}, 0, physics::Mobility(model, {}));
  }

  void paint(Canvas& canvas, const sim::LaneFrame& lane, const scene::View& view, double clock) {
    paint_arrows(canvas, lane, view, clock);
    if (nullclines_ && view.nullclines && !view.orbit) nullclines_->paint(canvas, lane, clock);
  }

 private:
  void paint_arrows(Canvas& canvas, const sim::LaneFrame& lane, const scene::View& view, double clock) {
    if (rates_.empty()) return;
    scope_.load_variables(lane.variables);
    scope_.t = clock;
    const auto go_to = [&](Vec3 at) {
      for (std::size_t k = 0; k < axes_.size(); ++k) *axes_[k] = at[static_cast<int>(k)];
    };
    if (view.landscape && energy_ && !view.orbit) {
      paint_landscape(canvas, [&](Vec3 at) { return go_to(at), (*energy_)(); });
    } else if (!view.rectangles) {
      paint_field(canvas, [&](Vec3 at) {
        go_to(at);
        return Vec3(rates_[0](), rates_[1](), rates_.size() > 2 ? rates_[2]() : 0);
      });
    }
  }

  physics::Scope scope_;
  std::vector<double*> axes_;
  std::vector<expr::Expression> rates_;
  std::optional<expr::Expression> energy_;
  std::optional<Nullclines> nullclines_;
};

FieldPainter::FieldPainter() = default;
FieldPainter::~FieldPainter() = default;

void FieldPainter::paint(Canvas& canvas, const sim::LaneFrame& lane, const scene::View& view, double clock) {
  if (!lane.model->scene().tracers && lane.markers.empty()) return;
  std::erase_if(fields_, [](const auto& entry) { return entry.first.use_count() == 1; });
  std::unique_ptr<Field>& field = fields_[lane.model];
  if (!field) field = std::make_unique<Field>(*lane.model);
  field->paint(canvas, lane, view, clock);
}

}  // namespace phasebox::ui
