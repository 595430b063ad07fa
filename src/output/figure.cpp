#include "output/figure.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "output/inked.hpp"
#include "output/legible.hpp"

namespace phasebox::output {
namespace {

struct Palette {
  Color paper;
  Color text;
  Color muted;
  Color grid;
};

constexpr Palette light_palette{0xffffff, 0x1b1f24, 0x59626d, 0xe4e7eb};
constexpr Palette dark_palette{0x15181c, 0xe6e9ed, 0x9aa3ad, 0x2b3038};
constexpr double margin = 18;
constexpr double line_height = 20;
constexpr double label_height = 15;

bool is_finite(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

std::vector<Point> corners(Point a, Point b) { return {a, {b.x, a.y}, b, {a.x, b.y}}; }

/// The part of the segment that lies in the box (Liang and Barsky). A blow-up is far beyond what can be
/// drawn.
bool clip(Point& from, Point& to, Point low, Point high) {
  double enter = 0;
  double leave = 1;
  const Point along = to - from;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::max(from[axis], to[axis]) < low[axis] || std::min(from[axis], to[axis]) > high[axis])
      return false;
    if (along[axis] == 0) continue;
    const double first = (low[axis] - from[axis]) / along[axis];
    const double second = (high[axis] - from[axis]) / along[axis];
    enter = std::max(enter, std::min(first, second));
    leave = std::min(leave, std::max(first, second));
  }
  if (leave < 1) to = glm::clamp(from + leave * along, low, high);
  if (enter > 0) from = glm::clamp(from + enter * along, low, high);
  return enter <= leave;
}

void paint_markers(Painter& painter, const std::vector<Point>& places, Marker marker, const Ink& ink,
                   double radius, bool hollow = false) {
  int sides = 4;
  double turn = 0;  // Of the first corner from the top, in half turns.
  switch (marker) {
    case Marker::none: return;
    case Marker::circle: sides = 16; break;
    case Marker::square:
    case Marker::cross: turn = 0.25; break;
    case Marker::triangle: sides = 3; break;
    case Marker::triangle_down: sides = 3, turn = 1; break;
    case Marker::diamond:
    case Marker::plus: break;
  }
  const bool open = marker == Marker::cross || marker == Marker::plus;
  Lines shapes;
  for (const Point place : places) {
    std::vector<Point> shape;
    for (int i = 0; i < sides; ++i) {
      const double angle = std::numbers::pi * (turn + 2.0 * i / sides);
      shape.push_back(place + (sides > 4 ? 1 : 1.3) * radius * Point(std::sin(angle), -std::cos(angle)));
    }
    if (open) shapes.insert(shapes.end(), {{shape[0], shape[2]}, {shape[1], shape[3]}});
    if (!open && hollow) shape.push_back(shape.front());
    if (!open) shapes.push_back(std::move(shape));
  }
  if (open || hollow) return painter.stroke(shapes, {ink.color, ink.opacity, 1.5});
  painter.fill(shapes, ink);
}

class Figure {
 public:
  Figure(Painter& painter, const Chart& chart, Point size, const Palette& palette)
      : painter_(painter),
        chart_(chart),
        size_(size),
        palette_(palette),
        x_(chart, Along::x),
        y_(chart, Along::y) {}

  void paint() {
    painter_.fill({corners({0, 0}, size_)}, {palette_.paper});
    low_.y = paint_legend(paint_title()) + 6;
    high_ = {size_.x - margin - 8, paint_caption() - 48};
    lay_out_axes();
    paint_axes();
    paint_shading();
    Chart drawn = chart_;
    make_legible(drawn, x_, y_, high_ - low_);
    for (const Series& series : drawn.series) paint_series(series);
    paint_remarks();
  }

 private:
  Lettering small(Anchor anchor, std::optional<Color> color = {}) const {
    return {13, color.value_or(palette_.muted), anchor};
  }

  Ink ink_of(const Series& series) const {
    return {series.color.value_or(palette_.text), series.opacity, 0.9 * series.width, series.dash};
  }

  Point place(double x, double y) const {
    return {low_.x + x_.share(x) * (high_.x - low_.x), high_.y - y_.share(y) * (high_.y - low_.y)};
  }

  /// Everything is cut to the plotting area here, since not every program that reads SVG honours a clip.
  Point confined(Point point) const { return glm::clamp(point, low_, high_); }

  bool inside(Point point) const {
    return is_finite(point) && glm::clamp(point, low_ - 1.0, high_ + 1.0) == point;
  }

  /// A long title is set smaller until it fits. Returns where the free space begins.
  double paint_title() {
    if (chart_.title.empty()) return margin;
    Lettering lettering{18, palette_.text, Anchor::start, true};
    lettering.size *= std::clamp((size_.x - 2 * margin) / text_width(chart_.title, lettering), 0.6, 1.0);
    painter_.text({margin, margin + 14}, chart_.title, lettering);
    return margin + 26;
  }

  /// Returns where the free space ends.
  double paint_caption() {
    std::vector<std::string> lines;
    const std::string& caption = chart_.caption;
    for (std::size_t at = 0; at < caption.size();) {
      const std::size_t end = std::min(caption.find(' ', at), caption.size());
      const std::string word = caption.substr(at, end - at + 1);
      if (lines.empty() || text_width(lines.back() + word, small(Anchor::start)) > size_.x - 2 * margin) {
        lines.emplace_back();
      }
      lines.back() += word;
      at = end + 1;
    }
    const double top = size_.y - 8 - line_height * static_cast<double>(lines.size());
    double y = top - 6;
    for (const std::string& line : lines)
      painter_.text({margin, y += line_height}, line, small(Anchor::start));
    return top;
  }

  double paint_legend(double top) {
    std::vector<Series> entries = legend_of(chart_);
    for (const Region& region : chart_.regions) {
      if (region.label.empty()) continue;
      entries.push_back(
          {.label = region.label, .kind = SeriesKind::area, .color = region.color, .opacity = 0.35});
    }
    Point at{margin, top + line_height / 2};
    for (const Series& entry : entries) {
      const double width = 38 + text_width(entry.label, small(Anchor::start));
      if (at.x > margin && at.x + width > size_.x - margin) at = {margin, at.y + line_height};
      if (at.y > size_.y / 3) break;
      Ink ink = ink_of(entry);
      if (entry.kind == SeriesKind::area || entry.kind == SeriesKind::polygon) {
        ink.opacity *= 0.7;
        painter_.fill({corners(at + Point(8, -6), at + Point(32, 6))}, ink);
      } else {
        if (entry.kind != SeriesKind::points) painter_.stroke({{at, at + Point(32, 0)}}, ink);
        paint_markers(painter_, {at + Point(16, 0)}, marker_of(entry), ink, 3.5);
      }
      painter_.text(at + Point(38, 4.5), entry.label, small(Anchor::start, palette_.text));
      at.x += width + 20;
    }
    return entries.empty() ? top : at.y + line_height / 2;
  }

  static Marker marker_of(const Series& series) {
    return series.kind == SeriesKind::points && series.marker == Marker::none ? Marker::circle
                                                                              : series.marker;
  }

  std::vector<Tick> y_ticks() const { return y_.ticks((high_.y - low_.y) / 40); }

  void lay_out_axes() {
    double widest = chart_.equal_scale ? 36 : 16;
    for (const Tick& tick : y_ticks()) widest = std::max(widest, text_width(tick.label, small(Anchor::end)));
    low_.x = margin + 30 + widest;
    if (!chart_.equal_scale) return;
    const Point room = high_ - low_;
    const double unit = std::max(x_.span() / room.x, y_.span() / room.y);
    x_.widen_to(unit * room.x);
    y_.widen_to(unit * room.y);
  }

  void paint_axes() {
    std::vector<Tick> across = x_.ticks((high_.x - low_.x) / (chart_.equal_scale ? 45 : 60));
    double widest = 0;
    for (const Tick& tick : across) widest = std::max(widest, text_width(tick.label, small(Anchor::middle)));
    if (widest > 36) across = x_.ticks((high_.x - low_.x) / (widest + 30));

    Lines grid;
    for (const Tick& tick : across) {
      const double x = place(tick.value, 0).x;
      grid.push_back({{x, low_.y}, {x, high_.y}});
      painter_.text({x, high_.y + 18}, tick.label, small(Anchor::middle));
    }
    for (const Tick& tick : y_ticks()) {
      const double y = place(1, tick.value).y;
      grid.push_back({{low_.x, y}, {high_.x, y}});
      painter_.text({low_.x - 7, y + 4.5}, tick.label, small(Anchor::end));
    }
    painter_.stroke(grid, {palette_.grid});
    painter_.stroke({{low_, {low_.x, high_.y}, high_}}, {palette_.muted});
    const Point middle = (low_ + high_) / 2.0;
    painter_.text({middle.x, high_.y + 40}, x_.title(), {14, palette_.text, Anchor::middle});
    painter_.text({margin + 10, middle.y}, y_.title(), {14, palette_.text, Anchor::middle, false, true});
  }

  /// The ends of the line across the plot at one value; a value below a logarithmic axis lies at its foot.
  std::pair<Point, Point> across(Along axis, double value) const {
    const Point at = place(value, value);
    if (axis == Along::x) {
      const double x = std::isnan(at.x) ? low_.x : confined({at.x, 0}).x;
      return {{x, low_.y}, {x, high_.y}};
    }
    const double y = std::isnan(at.y) ? high_.y : confined({0, at.y}).y;
    return {{low_.x, y}, {high_.x, y}};
  }

  void paint_shading() {
    for (const Region& region : chart_.regions) {
      Lines boxes;
      for (const Box& box : region.boxes) {
        const Point a = place(box.x.min, box.y.min);
        const Point b = place(box.x.max, box.y.max);
        if (is_finite(a) && is_finite(b)) boxes.push_back(corners(confined(a), confined(b)));
      }
      painter_.fill(boxes, {region.color.value_or(palette_.text), 0.22});
    }
    for (const Band& band : chart_.bands) {
      const Point from = across(band.axis, band.range.max).first;
      if (from == across(band.axis, band.range.min).first) continue;
      painter_.fill({corners(from, across(band.axis, band.range.min).second)},
                    {band.color.value_or(palette_.muted), 0.18});
      painter_.text(from + Point(5, band.axis == Along::y && from.y > low_.y + 16 ? -4 : 14), band.label,
                    small(Anchor::start, band.color));
    }
  }

  Lines visible_lines(const std::vector<Point>& points) const {
    Lines lines;
    Point pen{std::nan("")};
    for (std::size_t i = 1; i < points.size(); ++i) {
      Point from = points[i - 1];
      Point to = points[i];
      if (!is_finite(from) || !is_finite(to) || !clip(from, to, low_ - 1.0, high_ + 1.0)) continue;
      if (from != pen) lines.push_back({from});
      if (lines.back().size() == 1 || glm::distance(lines.back().back(), to) > 0.2)
        lines.back().push_back(to);
      pen = to;
    }
    return lines;
  }

  std::vector<Point> outline_of(const Series& series, const std::vector<Point>& points) const {
    std::vector<Point> outline;
    std::vector<Point> base;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!is_finite(points[i])) continue;
      outline.push_back(confined(points[i]));
      if (series.kind != SeriesKind::area) continue;
      base.emplace_back(outline.back().x,
                        across(Along::y, i < series.base.size() ? series.base[i] : 0).first.y);
    }
    outline.insert(outline.end(), base.rbegin(), base.rend());
    return outline;
  }

  void paint_series(const Series& series) {
    const Ink ink = ink_of(series);
    std::vector<Point> points;
    std::vector<Point> dots;
    for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
      const Point point = place(series.x[i], series.y[i]);
      if (series.kind == SeriesKind::stairs && i > 0) points.emplace_back(points.back().x, point.y);
      points.push_back(point);
      if (inside(point)) dots.push_back(point);
    }
    if (series.kind == SeriesKind::points) {
      for (const Point dot : dots) ink_.add_line({dot});
      paint_markers(painter_, dots, marker_of(series), ink, 1.1 + 1.2 * series.width, series.hollow);
      return;
    }
    if (series.kind == SeriesKind::area || series.kind == SeriesKind::polygon) {
      const bool area = series.kind == SeriesKind::area;
      painter_.fill({outline_of(series, points)}, {ink.color, ink.opacity * (area ? 0.7 : 0.25)});
      if (area || points.empty()) return;
      points.push_back(points.front());
    }
    const Lines lines = visible_lines(points);
    painter_.stroke(lines, ink);
    for (const std::vector<Point>& line : lines) ink_.add_line(line);

    // Crowded markers would hide the line's dashes, so a long series gets a dozen.
    const std::size_t stride = dots.size() <= 60 ? 1 : dots.size() / 12;
    // Each lane's begin at another place, so that those of lanes which coincide take turns.
    const std::size_t first = (stride / 2 + series.lane.value_or(0) * stride / 4) % stride;
    std::vector<Point> shown;
    for (std::size_t i = first; i < dots.size(); i += stride) shown.push_back(dots[i]);
    paint_markers(painter_, shown, series.marker, ink, 3, series.hollow);
  }

  void paint_mark_label(const Mark& mark, Point from, Point to) {
    const bool upright = mark.axis == Along::x;
    const Lettering lettering{12, mark.color.value_or(palette_.muted), Anchor::start, false, upright};
    const double length = text_width(mark.label, lettering);
    const Point size = upright ? Point(label_height, length) : Point(length, label_height);
    std::vector<Point> places;
    for (const double share : {0.0, 1.0, 0.5, 0.25, 0.75}) {
      for (const double side : {-label_height - 2, 2.0}) {
        places.push_back(upright ? Point(from.x + side, std::lerp(from.y + 4, to.y - 4 - length, share))
                                 : Point(std::lerp(to.x - 4 - length, from.x + 4, share), from.y + side));
      }
    }
    const Point corner = ink_.claim_clearest(places, size, low_, high_);
    painter_.text(corner + (upright ? Point(label_height - 3, length) : Point(0, label_height - 3)),
                  mark.label, lettering);
  }

  void paint_remarks() {
    double named_at = 0;
    for (const Mark& mark : chart_.marks) {
      const auto [from, to] = across(mark.axis, mark.at);
      const double share = (mark.axis == Along::x ? x_ : y_).share(mark.at);
      if (!(share >= 0 && share <= 1)) continue;
      painter_.stroke({{from, to}}, {mark.color.value_or(palette_.muted), 0.8, 1, Dash::dashed});
      if (mark.label.empty() || (mark.axis == Along::x && std::abs(from.x - named_at) <= label_height))
        continue;
      paint_mark_label(mark, from, to);
      if (mark.axis == Along::x) named_at = from.x;
    }
    for (const Note& note : chart_.notes) {
      const Point at = place(note.x, note.y);
      const auto in_legend = [&](const Series& series) { return series.label.ends_with(note.text); };
      if (!inside(at) || std::any_of(chart_.series.begin(), chart_.series.end(), in_legend)) continue;
      const Lettering lettering = small(Anchor::start, note.color.value_or(palette_.text));
      const Point size(text_width(note.text, lettering), label_height);
      std::vector<Point> places;
      for (const double up : {-label_height - 4, 4.0, -label_height / 2})
        places.insert(places.end(), {at + Point(8, up), at + Point(-8 - size.x, up)});
      painter_.text(ink_.claim_clearest(places, size, low_, high_) + Point(0, label_height - 3), note.text,
                    lettering);
    }
  }

  Painter& painter_;
  const Chart& chart_;
  Point size_;
  Palette palette_;
  Scale x_;
  Scale y_;
  Inked ink_;
  Point low_{0};  ///< The corners of the plotting area.
  Point high_{0};
};

}  // namespace

void paint_figure(Painter& painter, const Chart& chart, Point size, bool dark) {
  Figure(painter, chart, size, dark ? dark_palette : light_palette).paint();
}

}  // namespace phasebox::output
