#include "output/painter.hpp"

#include <cmath>
#include <numbers>

namespace phasebox::output {

void Painter::markers(const std::vector<Point>& places, const Stamp& stamp, const Ink& ink) {
  int sides = 4;
  double turn = 0;  // Of the first corner from the top, in half turns.
  switch (stamp.marker) {
    case Marker::none:
    case Marker::circle: sides = 16; break;
    case Marker::square:
    case Marker::cross: turn = 0.25; break;
    case Marker::triangle: sides = 3; break;
    case Marker::triangle_down: sides = 3, turn = 1; break;
    case Marker::diamond:
    case Marker::plus: break;
  }
  const bool open = stamp.marker == Marker::cross || stamp.marker == Marker::plus;
  Lines shapes;
  for (const Point place : places) {
    std::vector<Point> shape;
    for (int i = 0; i < sides; ++i) {
      const double angle = std::numbers::pi * (turn + 2.0 * i / sides);
      shape.push_back(place +
                      (sides > 4 ? 1 : 1.3) * stamp.radius * Point(std::sin(angle), -std::cos(angle)));
    }
    if (open) shapes.insert(shapes.end(), {{shape[0], shape[2]}, {shape[1], shape[3]}});
    if (!open && stamp.hollow) shape.push_back(shape.front());
    if (!open) shapes.push_back(std::move(shape));
  }
  if (open || stamp.hollow) return stroke(shapes, {ink.color, ink.opacity, 1.5});
  fill(shapes, ink);
}

void Painter::fill_between(const std::vector<Point>& top, const std::vector<Point>& foot, const Ink& ink) {
  Lines outline{top};
  outline[0].insert(outline[0].end(), foot.rbegin(), foot.rend());
  fill(outline, ink);
}

double Painter::width_of(std::string_view text, const Lettering& lettering) const {
  return text_width(text, lettering);
}

std::vector<Point> corners(const Rect& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

bool clip_line(Point& a, Point& b, const Rect& box) {
  for (int axis = 0; axis < 2; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      const double edge = side < 0 ? box.min[axis] : box.max[axis];
      const double a_out = side * (a[axis] - edge);
      const double b_out = side * (b[axis] - edge);
      if (a_out > 0 && b_out > 0) return false;
      if (a_out <= 0 && b_out <= 0) continue;
      // Measured from the nearer end, so that a line to a point 1e100 away still leaves in the right place.
      Point cut = std::abs(a_out) < std::abs(b_out) ? a + (b - a) * (a_out / (a_out - b_out))
                                                    : b + (a - b) * (b_out / (b_out - a_out));
      cut[axis] = edge;
      (a_out > 0 ? a : b) = cut;
    }
  }
  return std::isfinite(a.x + a.y + b.x + b.y);
}

}  // namespace phasebox::output
