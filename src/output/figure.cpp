#include "output/figure.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::output {
namespace {

/// Takes room from the top and the bottom for each part in turn, and leaves the rest to the data.
class Figure {
 public:
  Figure(Painter& painter, const Chart& chart, Point size, const Look& look)
      : painter_(painter),
        chart_(chart),
        look_(look),
        size_(size),
        low_(size.y < 18 * look.line()),
        top_(look.margin),
        bottom_(size.y - look.margin / 2),
        width_(size.x - 2 * look.margin) {}

  /// A long title is set smaller until it fits.
  void title() {
    if (chart_.title.empty()) return;
    Lettering lettering{1.4 * look_.text_size, look_.text, Anchor::start, true};
    lettering.size *= std::clamp(width_ / painter_.width_of(chart_.title, lettering), 0.6, 1.0);
    painter_.text({look_.margin, top_ + look_.text_size}, cut_to(width_ + 1, chart_.title, lettering),
                  lettering);
    top_ += 2 * look_.text_size;
  }

  /// Above the plot, where it hides nothing. Entries for which the figure is too low are left out.
  void legend(const std::vector<Series>& entries) {
    const double row = (low_ ? 1 : 1.25) * look_.line();
    Point at{look_.margin, top_ + row / 2};
    for (const Series& entry : entries) {
      const bool line = entry.kind == SeriesKind::line || entry.kind == SeriesKind::stairs;
      const double swatch = line ? 28 : 10;
      const double width = swatch + 5 + width_of(entry.label);
      if (at.x > look_.margin && at.x + width > size_.x - look_.margin) {
        if (at.y + row > size_.y / 3) break;
        at = {look_.margin, at.y + row};
      }
      const Ink ink = look_.ink_of(entry);
      if (line) painter_.stroke({{at, at + Point(swatch, 0)}}, ink);
      if (entry.kind == SeriesKind::area) {
        const Rect box{at - Point(0, 5), at + Point(swatch, 5)};
        // One of a map's colours may be that of the paper.
        if (chart_.map) painter_.fill({corners(box.grown(1))}, {look_.muted, 0.5});
        painter_.fill({corners(box)}, {ink.color, chart_.map ? 1 : 0.75 * ink.opacity});
      } else if (!line || entry.marker != Marker::none) {
        painter_.markers({at + Point(swatch / 2, 0)}, {entry.marker, 3.5, entry.hollow}, ink);
      }
      write(at + Point(swatch + 5, 0), cut_to(width_ - swatch - 5, entry.label), Anchor::start, look_.text);
      at.x += width + row;
    }
    if (!entries.empty()) top_ = at.y + row / 2;
  }

  /// The caption, and the name of the horizontal axis. A low figure has them on one line if they fit.
  void footer() {
    const std::string name = units_tell() ? "" : Scale(chart_, Along::x).title();
    const std::vector<std::string> lines = wrapped(chart_.caption);
    bottom_ -= look_.line() * static_cast<double>(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      write({look_.margin, bottom_ + (static_cast<double>(i) + 0.5) * look_.line()}, lines[i], Anchor::start);
    if (name.empty()) return;
    if (low_ && lines.size() == 1 && width_of(lines[0]) + width_of(name) + 30 < width_) {
      write({size_.x - right_margin(), bottom_ + look_.line() / 2}, name, Anchor::end, look_.text);
      return;
    }
    bottom_ -= (low_ ? 1 : 1.6) * look_.line();
    name_height_ = bottom_ + (low_ ? 0.5 : 0.7) * look_.line();
  }

  PlotArea axes() {
    const double top = top_ + 0.4 * look_.line();
    const double bottom = std::max(bottom_ - 1.25 * look_.line(), top + 10);
    PlotArea plot{{}, Scale(chart_, Along::x), Scale(chart_, Along::y)};
    const Scale fitted_x = plot.x;
    const Scale fitted_y = plot.y;
    // A name that is longer than its axis is cut short, and the ticks then carry its unit.
    const double name_room = bottom_ - top_;
    const bool unit_on_ticks = width_of(plot.y.title()) > name_room;
    const double name_width = chart_.y.label.empty() ? 0 : (low_ ? 1.2 : 1.8) * look_.line();
    std::vector<Tick> ticks;
    double widest = look_.line();
    // With equal scales the ticks depend on the area, which depends on their width.
    for (int pass = 0; pass < (chart_.equal_scale ? 3 : 2); ++pass) {
      for (const Tick& tick : ticks) widest = std::max(widest, width_of(tick.label));
      const double left = std::round(look_.margin + name_width + widest + 6);
      plot = {{{left, top}, {std::max(size_.x - right_margin(), left + 10), bottom}}, fitted_x, fitted_y};
      const Point room = plot.area.size();
      if (chart_.equal_scale) {
        const double unit = std::max(plot.x.span() / room.x, plot.y.span() / room.y);
        plot.x.widen_to(unit * room.x);
        plot.y.widen_to(unit * room.y);
      }
      ticks = ticks_of(plot.y, std::max(room.y / std::clamp(room.y / 6, 24.0, 48.0), 2.5), unit_on_ticks);
      if (static_cast<double>(ticks.size()) * look_.text_size > room.y)
        ticks = ticks_of(plot.y, 1.5, unit_on_ticks);
    }
    grid(plot, ticks);
    if (name_height_)
      write({plot.area.center().x, *name_height_}, cut_to(plot.area.size().x, plot.x.title()), Anchor::middle,
            look_.text);
    name_upwards(unit_on_ticks ? cut_to(name_room, chart_.y.label) : plot.y.title(), plot.area.center().y);
    return plot;
  }

 private:
  /// "2 s" under the axis says that it is time, and saves a low figure a line.
  bool units_tell() const { return low_ && chart_.time == Time::along_x && !chart_.x.unit.empty(); }

  double right_margin() const { return look_.margin + 8; }

  double width_of(std::string_view text) const { return painter_.width_of(text, {look_.text_size}); }

  /// `at` is halfway up the line.
  void write(Point at, std::string_view text, Anchor anchor, std::optional<Color> color = {}) {
    painter_.text(at + look_.to_baseline(), text, {look_.text_size, color.value_or(look_.muted), anchor});
  }

  std::string cut_to(double width, std::string text, std::optional<Lettering> lettering = {}) const {
    const auto fits = [&](const std::string& part) {
      return painter_.width_of(part, lettering.value_or(Lettering{look_.text_size})) <= width;
    };
    if (fits(text)) return text;
    // No letter is as narrow as a pixel, or longer than four bytes.
    text.resize(std::min(text.size(), 4 * static_cast<std::size_t>(std::max(width, 0.0))));
    do {
      while (!text.empty() && (text.back() & 0xC0) == 0x80) text.pop_back();
      if (!text.empty()) text.pop_back();
    } while (!text.empty() && !fits(text + "…"));
    return text + "…";
  }

  std::vector<std::string> wrapped(const std::string& text) const {
    const auto most = static_cast<std::size_t>(std::max(0.3 * size_.y / look_.line(), 1.0));
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find(' ', at), text.size());
      const std::string word = text.substr(at, end - at + 1);
      if (lines.empty() || (lines.size() < most && width_of(lines.back() + word) > width_))
        lines.emplace_back();
      lines.back() += word;
      at = end + 1;
    }
    if (!lines.empty()) lines.back() = cut_to(width_, lines.back());
    return lines;
  }

  static std::vector<Tick> ticks_of(const Scale& scale, double wanted, bool unit_too) {
    std::vector<Tick> ticks = scale.ticks(std::max(wanted, 1.5));
    for (Tick& tick : ticks) {
      if (unit_too) tick.label = with_unit(tick.label, scale.unit());
    }
    return ticks;
  }

  /// A tick's label is left out if it would touch the one before, or the figure's edge.
  void grid(const PlotArea& plot, const std::vector<Tick>& upwards) {
    const Rect& area = plot.area;
    std::vector<Tick> across =
        ticks_of(plot.x, area.size().x / (chart_.equal_scale ? 48.0 : 64.0), units_tell());
    double widest = 0;
    for (const Tick& tick : across) widest = std::max(widest, width_of(tick.label));
    if (widest > 36) across = ticks_of(plot.x, area.size().x / (widest + 28), units_tell());

    Lines lines;
    double taken = 0;
    for (const Tick& tick : across) {
      const double x = plot.place({tick.value, 0}).x;
      const double half = width_of(tick.label) / 2;
      lines.push_back({{x, area.min.y}, {x, area.max.y}});
      if (x - half < taken || x + half > size_.x) continue;
      write({x, area.max.y + 0.75 * look_.line()}, tick.label, Anchor::middle);
      taken = x + half + 6;
    }
    taken = HUGE_VAL;
    for (const Tick& tick : upwards) {
      const double y = plot.place({0, tick.value}).y;
      lines.push_back({{area.min.x, y}, {area.max.x, y}});
      if (y > taken) continue;
      write({area.min.x - 6, y}, tick.label, Anchor::end);
      taken = y - 1.05 * look_.text_size;
    }
    painter_.fill({corners(area)}, {look_.paper});
    painter_.stroke(lines, {look_.grid});
    painter_.stroke({{area.min, {area.min.x, area.max.y}}, {{area.min.x, area.max.y}, area.max}},
                    {look_.muted, 0.7});
  }

  void name_upwards(const std::string& name, double middle) {
    const double length = width_of(name);
    const Point at(look_.margin + look_.line() / 2, std::max(middle, top_ + length / 2));
    // A letter or two on their side would look like a dash.
    if (length < look_.line()) return write(at, name, Anchor::middle, look_.text);
    painter_.text(at + Point(look_.to_baseline().y, 0), name,
                  {look_.text_size, look_.text, Anchor::middle, false, true});
  }

  Painter& painter_;
  const Chart& chart_;
  const Look& look_;
  Point size_;
  bool low_;  ///< Every line of text counts, as in a pane.
  double top_;
  double bottom_;
  double width_;
  std::optional<double> name_height_;  ///< Of the horizontal axis's name, if it has a line to itself.
};

}  // namespace

PlotArea paint_figure(Painter& painter, const Chart& chart, const std::vector<Series>& legend, Point size,
                      const Look& look, LabelMemories* labels) {
  Figure figure(painter, chart, size, look);
  figure.title();
  figure.legend(legend);
  figure.footer();
  const PlotArea plot = figure.axes();
  Chart data = chart;
  std::erase_if(data.notes, [&](const Note& note) {
    return std::ranges::any_of(legend, [&](const Series& entry) { return entry.label.ends_with(note.text); });
  });
  LabelMemories fresh;
  paint_data(painter, std::move(data), plot, look, labels != nullptr ? *labels : fresh);
  return plot;
}

}  // namespace phasebox::output
