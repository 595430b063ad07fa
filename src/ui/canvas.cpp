#include "ui/canvas.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <map>

#include "base/overloaded.hpp"
#include "output/painter.hpp"
#include "ui/context.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

bool finite(glm::dvec2 p) { return std::isfinite(p.x) && std::isfinite(p.y); }

/// Sutherland and Hodgman's clipping, which keeps a convex polygon convex.
std::vector<glm::dvec2> clip_polygon(std::vector<glm::dvec2> points, const Rect& box) {
  for (int axis = 0; axis < 2; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      const double edge = side < 0 ? box.min[axis] : box.max[axis];
      std::vector<glm::dvec2> kept;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::dvec2 a = points[i];
        const glm::dvec2 b = points[(i + 1) % points.size()];
        const double a_out = side * (a[axis] - edge);
        const double b_out = side * (b[axis] - edge);
        if (a_out <= 0) kept.push_back(a);
        if ((a_out <= 0) != (b_out <= 0)) kept.push_back(a + (b - a) * (a_out / (a_out - b_out)));
      }
      points = std::move(kept);
    }
  }
  return points;
}

/// 1 for what stands out from the background, down to 0 for a grid line.
float weight_of(Color color) {
  const auto channel = [](Color of, unsigned shift) { return static_cast<float>(of >> shift & 0xFFU) / 255; };
  float contrast = 0;
  for (const unsigned shift : {0U, 8U, 16U})
    contrast = std::max(contrast, std::abs(channel(color, shift) - channel(theme().canvas, shift)));
  return std::clamp(3 * (contrast * channel(color, 24) - 0.12F), 0.0F, 1.0F);
}

output::InkMap ink_of(const render::Picture& picture) {
  output::InkMap ink(picture.clip, px(1));
  // Of a crowd or a cloth, this many points are enough to show where it is.
  const auto stride = [](const auto& points) { return points.size() / 4000 + 1; };
  const base::Overloaded add{
      [&](const std::vector<render::Stroke>& strokes) {
        for (const render::Stroke& each : strokes)
          ink.line(each.from, each.to, each.width / 2, weight_of(each.color));
      },
      [&](const std::vector<render::Mark>& marks) {
        for (const render::Mark& mark : marks) {
          // A large ring may hold the whole picture; only a small one is a thing to keep off.
          if (mark.shape != render::Shape::ring || mark.radius < 8 * ink.cell())
            ink.blot(mark.at, mark.radius, weight_of(mark.color));
        }
      },
      [](const std::vector<render::Corner>& /*fills*/) {},  // Text on a plain fill hides nothing.
      [&](const render::Crowd& crowd) {
        for (std::size_t i = 0; i < crowd.positions.size(); i += stride(crowd.positions)) {
          const glm::vec4 place = crowd.to_screen * glm::vec4(crowd.positions[i], 1);
          ink.blot(glm::vec2(place) / place.w, ink.cell(), 1);
        }
      },
      [&](const render::Solids& solids) {
        if (solids.finish == render::Solids::Finish::shadow) return;
        for (std::size_t i = 0; i < solids.vertices.size(); i += stride(solids.vertices))
          ink.blot(solids.vertices[i].at, ink.cell(), 1);
        for (std::size_t i = 0; i < solids.balls.size(); i += stride(solids.balls))
          ink.blot(solids.balls[i].at, solids.balls[i].radius, 1);
      }};
  for (const render::Layer& layer : picture.layers) std::visit(add, layer);
  ink.finish();
  return ink;
}

ImGuiID key_of(const Canvas::Label& label, const Rect& area) {
  const std::string words = output::lasting_name(label.text);
  return ImHashData(words.data(), words.size(), ImHashData(&area, sizeof area, label.color));
}

output::LabelWish wish_of(const Canvas::Label& label, const Rect& area) {
  const bool above = label.side == Canvas::Side::above;
  // Small print belongs to a detail, and would be lost at the end of a long line.
  const float reach = above || label.font == Font::tiny ? 50 : 280;
  return {label.at, text_size(label.text) + glm::vec2(px(6), 0), label.clearance, px(reach),
          above ? glm::vec2(0, -1) : glm::vec2(label.at.x < area.center().x ? -1 : 1, 0)};
}

void draw_placed_label(ImDrawList& list, const Canvas::Label& label, const Rect& place, bool over_ink) {
  const glm::vec2 corner = glm::round(place.min + glm::vec2(px(3), 0));
  for (const glm::vec2 by : {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
    if (over_ink) list.AddText(im(corner + by * std::ceil(px(1))), theme().canvas, label.text.c_str());
  }
  list.AddText(im(corner), label.color, label.text.c_str());
}

}  // namespace

Canvas::Canvas(const Camera& camera, std::optional<std::size_t> lane)
    : camera_(camera), lane_(lane), unit_(px(1)), picture_{camera.area(), {}} {}

template <class Item>
std::vector<Item>& Canvas::layer() {
  if (picture_.layers.empty() || !std::holds_alternative<std::vector<Item>>(picture_.layers.back())) {
    picture_.layers.emplace_back(std::vector<Item>());
  }
  return std::get<std::vector<Item>>(picture_.layers.back());
}

double Canvas::stroke(glm::dvec2 from, glm::dvec2 to, const Pen& pen, double travelled) {
  if (!finite(from) || !finite(to)) return travelled;
  const float width = pen.width * unit_;
  const double period = pen.dashes[0] + pen.dashes[1] + pen.dashes[2] + pen.dashes[3];
  const auto further = [&](glm::dvec2 point) {
    const double distance = period > 0 ? glm::distance(from, point) : 0;
    return period > 0 && distance < 1e9 ? std::fmod(travelled + distance, period) : 0;
  };
  glm::dvec2 a = from;
  glm::dvec2 b = to;
  if (output::clip_line(a, b, picture_.clip.grown(width))) {
    const auto start = static_cast<float>(a == from ? travelled : further(a));
    layer<render::Stroke>().push_back({a, b, width, start, pen.dashes, pen.color});
  }
  return further(to);
}

void Canvas::screen_polyline(std::span<const glm::dvec2> points, const Pen& pen) {
  if (points.empty()) return;
  // Points that lie closer than the line is wide add nothing to it.
  const double least = std::max(1.5F, pen.width * unit_);
  glm::dvec2 last = points.front();
  double travelled = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const glm::dvec2 step = glm::abs(points[i] - last);
    if (step.x < least && step.y < least && i + 1 < points.size()) continue;
    travelled = stroke(last, points[i], pen, travelled);
    last = points[i];
  }
}

void Canvas::screen_arrow(glm::dvec2 from, glm::dvec2 to, const Pen& pen) {
  const double length = glm::distance(from, to);
  if (!(length > 1) || !std::isfinite(length)) return;
  const glm::dvec2 back = (from - to) / length * std::min(0.45 * length, (4 + 2.5 * pen.width) * unit_);
  const glm::dvec2 across = 0.5 * glm::dvec2(-back.y, back.x);
  stroke(from, to, pen);
  stroke(to, to + back + across, {pen.color, pen.width});
  stroke(to, to + back - across, {pen.color, pen.width});
}

void Canvas::screen_mark(glm::dvec2 at, render::Shape shape, float radius, Color color) {
  const float size = std::min(radius * unit_, 1e6F);
  const Rect reach = picture_.clip.grown(1.4F * size);
  if (!(at.x > reach.min.x && at.x < reach.max.x && at.y > reach.min.y && at.y < reach.max.y)) return;
  layer<render::Mark>().push_back({at, size, shape, color});
}

void Canvas::triangle(render::Corner a, render::Corner b, render::Corner c) {
  std::vector<render::Corner>& corners = layer<render::Corner>();
  corners.insert(corners.end(), {a, b, c});
}

void Canvas::box(Rect area, Color color) {
  const render::Corner first{area.min, color};
  const render::Corner last{area.max, color};
  triangle(first, {{area.max.x, area.min.y}, color}, last);
  triangle(first, {{area.min.x, area.max.y}, color}, last);
}

void Canvas::screen_fill(std::span<const glm::dvec2> outline, Color color) {
  if (outline.size() < 3 || !std::all_of(outline.begin(), outline.end(), finite)) return;
  // Dear ImGui's ear clipping finds the triangles; they are cut to the picture here, in doubles.
  ImDrawList triangles(ImGui::GetDrawListSharedData());
  triangles._ResetForNewFrame();
  triangles.Flags = ImDrawListFlags_None;
  std::vector<ImVec2> corners;
  double area = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 a = outline[i] - outline[0];
    const glm::dvec2 b = outline[(i + 1) % outline.size()] - outline[0];
    area += a.x * b.y - a.y * b.x;
    corners.push_back(im(glm::clamp(outline[i], -1e15, 1e15)));
  }
  if (area < 0) std::reverse(corners.begin(), corners.end());
  triangles.AddConcavePolyFilled(corners.data(), static_cast<int>(corners.size()), IM_COL32_WHITE);
  const auto corner = [&](int i) { return glm::dvec2(vec(triangles.VtxBuffer[triangles.IdxBuffer[i]].pos)); };
  for (int i = 0; i + 2 < triangles.IdxBuffer.Size; i += 3) {
    const std::vector<glm::dvec2> fan =
        clip_polygon({corner(i), corner(i + 1), corner(i + 2)}, picture_.clip);
    for (std::size_t k = 2; k < fan.size(); ++k)
      triangle({fan[0], color}, {fan[k - 1], color}, {fan[k], color});
  }
}

std::vector<glm::dvec2> Canvas::projected(std::span<const Vec3> points) const {
  std::vector<glm::dvec2> places;
  places.reserve(points.size());
  for (const Vec3& point : points) places.push_back(camera_.project(point));
  return places;
}

void Canvas::line(Vec3 from, Vec3 to, const Pen& pen) {
  stroke(camera_.project(from), camera_.project(to), pen);
}

void Canvas::polyline(std::span<const Vec3> points, const Pen& pen) {
  screen_polyline(projected(points), pen);
}

void Canvas::arrow(Vec3 from, Vec3 to, const Pen& pen) {
  screen_arrow(camera_.project(from), camera_.project(to), pen);
}

void Canvas::mark(Vec3 at, render::Shape shape, float radius, Color color) {
  screen_mark(camera_.project(at), shape, radius, color);
}

void Canvas::fill(std::span<const Vec3> outline, Color color) { screen_fill(projected(outline), color); }

void Canvas::label(Vec3 at, std::string text, Color color, Font font, float clearance) {
  screen_label(camera_.to_screen(at), std::move(text), color, font, clearance);
}

void Canvas::screen_label(glm::vec2 at, std::string text, Color color, Font font, float clearance,
                          Side side) {
  if (!picture_.clip.contains(at)) return;
  labels_.push_back({at, std::move(text), color, font, std::nullopt, clearance * unit_, side});
}

void Canvas::text(glm::vec2 at, glm::vec2 pivot, std::string text, Color color, Font font) {
  if (picture_.clip.grown(1e4F).contains(at)) labels_.push_back({at, std::move(text), color, font, pivot, 0});
}

void Canvas::backed_text(glm::vec2 at, glm::vec2 pivot, std::string words, Color color, Font font) {
  labels_.push_back({at, std::move(words), color, font, pivot, 0, Side::outward, true});
}

void Canvas::keep_clear(Rect area) { kept_clear_.push_back(area); }

void Canvas::cover(Rect area) {
  if (area.size().x <= 0) return;
  keep_clear(area);
  covered_.push_back(area);
}

bool Canvas::in_sight(glm::vec2 at) const {
  return camera_.area().contains(at) &&
         std::ranges::none_of(covered_, [&](const Rect& cover) { return cover.contains(at); });
}

double Canvas::reach(glm::dvec2 from, glm::dvec2 way, float margin) const {
  double nearest = HUGE_VAL;
  for (const Rect& cover : covered_) {
    const glm::dvec2 low = (glm::dvec2(cover.min - margin) - from) / way;
    const glm::dvec2 high = (glm::dvec2(cover.max + margin) - from) / way;
    const double enters = std::max(std::min(low.x, high.x), std::min(low.y, high.y));
    const double leaves = std::min(std::max(low.x, high.x), std::max(low.y, high.y));
    if (enters > 0 && enters <= leaves) nearest = std::min(nearest, enters);
  }
  return nearest;
}

void Canvas::crowd(render::Crowd crowd) { picture_.layers.emplace_back(std::move(crowd)); }

void Canvas::solids(render::Solids solids) { picture_.layers.emplace_back(std::move(solids)); }

void Canvas::place_labels(ImDrawList& list, const output::InkMap& ink) {
  constexpr std::size_t most_remembered = 500;
  std::map<ImGuiID, output::LabelMemory>& memories = Context::current().labels;
  if (memories.size() > most_remembered) memories.clear();
  const Rect area = camera_.area();
  std::map<ImGuiID, ImGuiID> namesakes;
  for (const Label& label : labels_) {
    const WithFont font(label.font);
    Context::current().fonts.want(label.text);
    const ImGuiID shared = key_of(label, area);
    const ImGuiID key = shared + namesakes[shared]++;
    const auto last = memories.find(key);
    const output::LabelWish wish = wish_of(label, area);
    const std::optional<Rect> place = output::place_label(
        wish, ink, area, kept_clear_, last == memories.end() ? std::nullopt : std::optional(last->second));
    if (!place) continue;
    memories[key] = {label.at, place->center()};
    kept_clear_.push_back(place->grown(unit_));
    if (const auto leader = output::leader_line(wish, *place))
      list.AddLine(im(leader->first), im(leader->second), faded(label.color, 0.6F), px(1));
    draw_placed_label(list, label, *place, ink.under(*place) > 0.5F);
  }
}

void Canvas::finish(ImDrawList& list) {
  const Rect area = picture_.clip;
  const auto fixed = [](const Label& label) { return label.pivot.has_value(); };
  std::optional<output::InkMap> ink;
  if (!std::ranges::all_of(labels_, fixed)) ink = ink_of(picture_);
  const Rect outer{vec(list.GetClipRectMin()), vec(list.GetClipRectMax())};
  picture_.clip = {glm::max(area.min, outer.min), glm::min(area.max, outer.max)};
  Context::current().submit(list, std::move(picture_));
  picture_ = {area, {}};

  list.PushClipRect(im(area.min), im(area.max), true);
  for (const Label& label : labels_) {
    if (!label.pivot) continue;
    const WithFont font(label.font);
    Context::current().fonts.want(label.text);
    const glm::vec2 size = text_size(label.text);
    const glm::vec2 corner = label.at - *label.pivot * size;
    const Rect place{corner, corner + size};
    if (std::ranges::any_of(covered_, [&](const Rect& cover) {
          return cover.contains(place.min) || cover.contains(place.max);
        }))
      continue;
    kept_clear_.push_back(place.grown(unit_));
    if (label.backed)
      list.AddRectFilled(im(place.min - px(2)), im(place.max + px(2)), faded(theme().canvas, 0.8F), px(4));
    list.AddText(im(glm::round(corner)), label.color, label.text.c_str());
  }
  std::erase_if(labels_, fixed);
  if (ink) place_labels(list, *ink);
  list.PopClipRect();
  labels_.clear();
}

}  // namespace phasebox::ui
