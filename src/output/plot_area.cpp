#include "output/plot_area.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "output/legible.hpp"

namespace phasebox::output {
namespace {

bool is_finite(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

class DataPainter {
 public:
  DataPainter(Painter& painter, const Chart& chart, const PlotArea& plot, const Look& look)
      : painter_(painter), plot_(plot), look_(look), timed_(chart.time != Time::none) {
    if (chart.regions.size() + chart.bands.size() + chart.marks.size() + chart.notes.size() > 0)
      ink_.emplace(plot.area, 1);
  }

  void region(const Region& region) {
    Lines boxes;
    Rect widest;
    for (const Box& box : region.boxes) {
      const Point a = plot_.place({box.x.min, box.y.max});
      const Point b = plot_.place({box.x.max, box.y.min});
      if (!is_finite(a) || !is_finite(b) || confined(a).y == confined(b).y) continue;
      const Rect shown{confined(a), confined(b)};
      // A map's boxes meet on whole pixels, or the seams between them would show.
      boxes.push_back(corners(region.solid ? Rect{glm::round(shown.min), glm::round(shown.max)} : shown));
      const auto worth = [&](Rect each) {
        return each.size().x - std::abs(each.center().y - plot_.area.center().y) / 100;
      };
      if (boxes.size() == 1 || worth(shown) > worth(widest)) widest = shown;
    }
    painter_.fill(boxes, {region.color.value_or(look_.text), region.solid ? 1 : 0.2});
    if (!boxes.empty()) label(widest.center(), region.label, look_.text, {0, -1});
  }

  void band(const Band& band) {
    const auto [first, first_end] = across(band.axis, band.range.min);
    const auto [last, last_end] = across(band.axis, band.range.max);
    const Scale& scale = band.axis == Along::x ? plot_.x : plot_.y;
    if (scale.share(band.range.min) > 1 || !(scale.share(band.range.max) >= 0)) return;
    const Rect stripe = Rect{glm::min(first, last), glm::max(first_end, last_end)}.grown(0.75F);
    const bool thin = glm::distance(first, last) < 3;
    painter_.fill({corners(stripe)}, {band.color.value_or(look_.muted), thin ? 0.6 : 0.18});
    const bool upright = band.axis == Along::x;
    label(upright ? first + Point(0, look_.line()) : last + Point(2 * look_.line(), 0), band.label,
          band.color, upright ? Point(1, 0) : Point(0, -1));
  }

  void series(const Series& series) {
    if (series.kind == SeriesKind::area) return area(series);
    std::vector<Point> path;
    std::vector<std::size_t> seen;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const Point point = plot_.place({series.x[i], series.y[i]});
      if (series.kind == SeriesKind::stairs && i > 0) path.emplace_back(path.back().x, point.y);
      path.push_back(point);
      if (inside(point) && !(i < series.between.size() && series.between[i])) seen.push_back(i);
    }
    const Ink ink = look_.ink_of(series);
    const bool joined = series.kind != SeriesKind::points;
    const Lines lines = joined ? visible_lines(path) : Lines();
    painter_.stroke(lines, ink);
    std::vector<Point> dots;
    for (const std::size_t i : joined ? marked(series, seen) : seen)
      dots.push_back(plot_.place({series.x[i], series.y[i]}));
    painter_.markers(dots, {series.marker, 1.1 + 1.1 * series.width, series.hollow}, ink);

    if (!ink_) return;
    for (const Point dot : dots) ink_->blot(dot, 3, static_cast<float>(series.opacity));
    for (const std::vector<Point>& line : lines) {
      for (std::size_t i = 1; i < line.size(); ++i)
        ink_->line(line[i - 1], line[i], 1, static_cast<float>(series.opacity));
    }
  }

  /// A drag leaves a row of marks; only the last of a row is named.
  void marks(const std::vector<Mark>& marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const Mark& mark = marks[i];
      const bool upright = mark.axis == Along::x;
      const double share = (upright ? plot_.x : plot_.y).share(mark.at);
      const auto [from, to] = across(mark.axis, mark.at);
      const bool followed = i + 1 < marks.size() && marks[i + 1].axis == mark.axis;
      const double gap = followed ? glm::distance(across(mark.axis, marks[i + 1].at).first, from) : HUGE_VAL;
      const bool superseded = gap < 12 && marks[i + 1].color == mark.color;
      if (!(share >= 0 && share <= 1) || (superseded && gap < 2)) continue;
      painter_.stroke({{from, to}},
                      {mark.color.value_or(look_.muted), superseded ? 0.25 : 0.8, 1, Dash::dashed});
      ink_->line(from, to, 0, superseded ? 0.2F : 1);
      if (superseded) continue;
      label(upright ? from + Point(0, 0.7 * look_.line()) : to - Point(2 * look_.line(), 0), mark.label,
            mark.color, upright ? Point(share < 0.5 ? 1 : -1, 0) : Point(0, -1));
    }
  }

  void note(const Note& note) {
    const Point at = plot_.place({note.x, note.y});
    if (inside(at)) label(at, note.text, note.color.value_or(look_.text), {1, 0}, 8);
  }

  /// Last of all, since they keep clear of the rest.
  void labels(LabelMemories& memories) {
    LabelMemories last = std::exchange(memories, {});
    if (!ink_) return;
    ink_->finish();
    std::vector<Rect> taken;
    for (const Label& label : labels_) {
      std::string key = lasting_name(label.text);
      while (memories.contains(key)) key += '\'';
      const auto memory = last.find(key);
      const std::optional<Rect> place =
          place_label(label.wish, *ink_, plot_.area, taken,
                      memory == last.end() ? std::nullopt : std::optional(memory->second));
      if (!place) continue;
      memories[key] = {label.wish.at, place->center()};
      taken.push_back(place->grown(1));
      if (const auto leader = leader_line(label.wish, *place))
        painter_.stroke({{leader->first, leader->second}}, {label.color, 0.6});
      if (ink_->under(*place) > 1.5F) painter_.fill({corners(*place)}, {look_.paper, 0.75});
      painter_.text(Point(place->center()) + look_.to_baseline(), label.text,
                    {look_.text_size, label.color, Anchor::middle});
    }
  }

 private:
  struct Label {
    LabelWish wish;
    std::string text;
    Color color;
  };

  Point confined(Point point) const {
    return glm::clamp(point, Point(plot_.area.min), Point(plot_.area.max));
  }

  bool inside(Point point) const { return is_finite(point) && glm::distance(confined(point), point) <= 1; }

  /// The ends of the line across the plot at one value; a value below a logarithmic axis lies at its foot.
  std::pair<Point, Point> across(Along axis, double value) const {
    const Point at = plot_.place({value, value});
    const Rect& area = plot_.area;
    if (axis == Along::x) {
      const double x = std::isnan(at.x) ? area.min.x : confined({at.x, 0}).x;
      return {{x, area.min.y}, {x, area.max.y}};
    }
    const double y = std::isnan(at.y) ? area.max.y : confined({0, at.y}).y;
    return {{area.min.x, y}, {area.max.x, y}};
  }

  void label(Point at, const std::string& text, std::optional<Color> color, Point side, float clearance = 4) {
    if (text.empty()) return;
    const Point size(painter_.width_of(text, {look_.text_size}) + 6, look_.line());
    labels_.push_back({{at, size, clearance, 70, side}, text, color.value_or(look_.muted)});
  }

  Lines visible_lines(const std::vector<Point>& points) const {
    Lines lines;
    Point pen{std::nan("")};
    for (std::size_t i = 1; i < points.size(); ++i) {
      Point from = points[i - 1];
      Point to = points[i];
      if (!is_finite(from) || !is_finite(to) || !clip_line(from, to, plot_.area)) continue;
      if (from != pen) lines.push_back({from});
      if (lines.back().size() == 1 || glm::distance(lines.back().back(), to) > 0.2)
        lines.back().push_back(to);
      pen = to;
    }
    return lines;
  }

  /// Every point of a line has a marker while there is room. Crowded ones would hide its dashes, so there are
  /// then a few, at round times, where they stay as the line grows.
  std::vector<std::size_t> marked(const Series& series, const std::vector<std::size_t>& seen) const {
    const double width = plot_.area.size().x;
    if (series.marker == Marker::none) return {};
    if (11 * static_cast<double>(seen.size()) < width || seen.empty()) return seen;
    const auto time = [&](std::size_t i) { return timed_ ? series.times()[i] : static_cast<double>(i); };
    const double period =
        std::exp2(std::ceil(std::log2((time(seen.back()) - time(seen.front())) * 60 / width)));
    // Each lane's begin at another place, so that those of lanes which coincide take turns.
    const double phase = 0.5 + 0.382 * static_cast<double>(series.lane.value_or(0));
    std::vector<std::size_t> few;
    for (std::size_t k = 1; k < seen.size(); ++k) {
      if (std::floor(time(seen[k]) / period + phase) > std::floor(time(seen[k - 1]) / period + phase))
        few.push_back(seen[k]);
    }
    return few;
  }

  void area(const Series& series) {
    std::vector<Point> top;
    std::vector<Point> foot;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const Point point = plot_.place({series.x[i], series.y[i]});
      if (!is_finite(point)) continue;
      top.push_back(confined(point));
      foot.emplace_back(top.back().x, across(Along::y, i < series.base.size() ? series.base[i] : 0).first.y);
    }
    painter_.fill_between(top, foot, {series.color.value_or(look_.text), 0.75 * series.opacity});
  }

  Painter& painter_;
  const PlotArea& plot_;
  const Look& look_;
  bool timed_;
  std::optional<InkMap> ink_;  ///< Only if there are labels to place.
  std::vector<Label> labels_;
};

}  // namespace

void paint_data(Painter& painter, Chart chart, const PlotArea& plot, const Look& look,
                LabelMemories& labels) {
  make_legible(chart, plot.x, plot.y, plot.area.size());
  DataPainter data(painter, chart, plot, look);
  for (const Region& region : chart.regions) data.region(region);
  for (const Band& band : chart.bands) data.band(band);
  for (const Series& series : chart.series) data.series(series);
  data.marks(chart.marks);
  for (const Note& note : chart.notes) data.note(note);
  data.labels(labels);
}

}  // namespace phasebox::output
