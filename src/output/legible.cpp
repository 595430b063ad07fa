#include "output/legible.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <iterator>
#include <limits>
#include <utility>

#include "output/joins.hpp"

namespace phasebox::output {
namespace {

/// In pixels. Lines of the usual width that turn twice within it leave hardly a gap.
constexpr double strip_width = 9;

/// The points of a series that fall in one upright strip of the plot.
struct Strip {
  std::size_t begin = 0;
  std::size_t end = 0;
  Range extremes;
  bool crowded = false;
  bool broken = false;
};

/// How values become pixels.
struct Sheet {
  const Scale& x;
  const Scale& y;
  glm::dvec2 size;

  glm::dvec2 place(glm::dvec2 point) const { return glm::dvec2(x.share(point.x), y.share(point.y)) * size; }
};

std::vector<Strip> strips_of(const Series& series, const std::vector<bool>& breaks, const Sheet& sheet) {
  const auto column = [&](std::size_t i) {
    return std::floor(sheet.x.share(series.x[i]) * sheet.size.x / strip_width);
  };
  // A turn counts once the line has come back by its own width, and rounding noise does not.
  double furthest = 0;
  double direction = 1;
  const auto turns_at = [&](std::size_t i) {
    const double height = std::clamp(sheet.y.share(series.y[i]), -1.0, 2.0) * sheet.size.y;
    const bool turned = direction * (furthest - height) > series.width;
    if (turned) direction = -direction;
    if (direction * (height - furthest) > 0) furthest = height;
    return turned;
  };
  std::vector<Strip> strips;
  for (std::size_t i = 0; i < series.x.size();) {
    Strip strip{i, i + 1, {series.y[i], series.y[i]}};
    int turns = turns_at(i) ? 1 : 0;
    for (const double own = column(i); strip.end < series.x.size() && column(strip.end) == own; ++strip.end) {
      const std::size_t k = strip.end;
      strip.extremes = {std::fmin(strip.extremes.min, series.y[k]),
                        std::fmax(strip.extremes.max, series.y[k])};
      if (turns_at(k)) ++turns;
    }
    const double height =
        (sheet.y.share(strip.extremes.max) - sheet.y.share(strip.extremes.min)) * sheet.size.y;
    const double share = sheet.x.share(series.x[i]);
    strip.crowded = share >= 0 && share <= 1 && turns >= 2 && height > 3 * series.width;
    for (std::size_t k = i; k < std::min(strip.end, breaks.size()); ++k)
      strip.broken = strip.broken || breaks[k];
    strips.push_back(strip);
    i = strip.end;
  }
  return strips;
}

/// What a series spans about the middle of one strip. One strip may miss a swing's top; with the ones beside
/// it, it does not. A slope must not pass for a swing, so it is taken out where that leaves less.
Range swing_at(const Series& series, const Strip& first, const Strip& last, double at) {
  const auto middle = [&](const Strip& strip) {
    return glm::dvec2(series.x[strip.begin] + series.x[strip.end - 1],
                      strip.extremes.min + strip.extremes.max) /
           2.0;
  };
  const glm::dvec2 trend = middle(last) - middle(first);
  Range swing{-HUGE_VAL, HUGE_VAL};
  for (const double slope : {0.0, trend.x > 0 && std::isfinite(trend.y) ? trend.y / trend.x : 0}) {
    Range range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t i = first.begin; i < last.end; ++i) {
      const double level = series.y[i] - slope * (series.x[i] - at);
      range = {std::fmin(range.min, level), std::fmax(range.max, level)};
    }
    swing = {std::max(swing.min, range.min), std::min(swing.max, range.max)};
  }
  return swing;
}

/// The band that a series sweeps, if it is crowded over a good part of the plot.
std::optional<Series> band_of(const Series& series, const std::vector<bool>& breaks, const Sheet& sheet) {
  const std::vector<Strip> strips = strips_of(series, breaks, sheet);
  const auto crowded = static_cast<double>(std::ranges::count(strips, true, &Strip::crowded));
  if (crowded * strip_width < 0.25 * sheet.size.x) return std::nullopt;
  Series band{.kind = SeriesKind::area, .color = series.color, .opacity = 0.2 * series.opacity};
  const auto add = [&](double at, Range range) {
    band.x.push_back(at);
    band.base.push_back(range.min);
    band.y.push_back(range.max);
  };
  for (std::size_t k = 0; k < strips.size(); ++k) {
    const Strip& first = strips[k > 0 ? k - 1 : k];
    const Strip& last = strips[std::min(k + 1, strips.size() - 1)];
    const bool near_crowd = first.crowded || strips[k].crowded || last.crowded || strips[k].broken;
    const double at = series.x[(strips[k].begin + strips[k].end) / 2];
    if (near_crowd) add(at, swing_at(series, first, last, at));
    for (std::size_t i = strips[k].begin; !near_crowd && i < strips[k].end; ++i)
      add(series.x[i], {series.y[i], series.y[i]});
  }
  return band;
}

/// Whether a tangled path, such as a chaotic orbit, would ink most of the plot.
bool is_tangled(const Series& series, const Sheet& sheet) {
  double length = 0;
  for (std::size_t i = 1; i < std::min(series.x.size(), series.framed); ++i) {
    const double piece = glm::distance(sheet.place({series.x[i], series.y[i]}),
                                       sheet.place({series.x[i - 1], series.y[i - 1]}));
    if (piece < sheet.size.x + sheet.size.y) length += piece;
  }
  return length * series.width > 0.4 * sheet.size.x * sheet.size.y;
}

bool is_curve(const Series& series) {
  return (series.kind == SeriesKind::line || series.kind == SeriesKind::stairs) && series.x.size() > 1;
}

/// Where a line must not be drawn, for want of the points that it skips. Empty if it skips none.
std::vector<bool> take_breaks(Series& series, const Sheet& sheet, bool rising_x) {
  const std::vector<bool> skips = std::exchange(series.skips, {});
  if (skips.empty() || !is_curve(series)) return {};
  std::vector<glm::dvec2> points(series.x.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = sheet.place({series.x[i], series.y[i]});
  return breaks_in({points, series.times(), skips, rising_x});
}

/// Returns the points at the breaks as dots, and leaves the series its line, with gaps there.
Series break_up(Series& series, const std::vector<bool>& breaks) {
  Series dots{.kind = SeriesKind::points,
              .color = series.color,
              .width = series.width / 2 - 1,
              .opacity = series.opacity};
  const Series whole = series;
  series.x = series.y = series.t = {};
  series.between.clear();
  const auto add = [&](std::size_t i, double y) {
    series.x.push_back(whole.x[i]);
    series.y.push_back(y);
    if (!whole.t.empty()) series.t.push_back(whole.t[i]);
  };
  for (std::size_t i = 0; i < whole.x.size(); ++i) {
    if (breaks[i]) {
      add(i, std::numeric_limits<double>::quiet_NaN());
      dots.x.push_back(whole.x[i]);
      dots.y.push_back(whole.y[i]);
    }
    add(i, whole.y[i]);
  }
  return dots;
}

/// Whether `over` runs along this share of `under`.
bool covers(const Series& over, const Series& under, double share, const Sheet& sheet) {
  constexpr int probes = 24;
  const std::vector<double>& times = under.times();
  int near = 0;
  for (int k = 1; k <= probes; ++k) {
    const double time = std::lerp(times.front(), times.back(), (k - 0.5) / probes);
    if (glm::distance(sheet.place(point_at(over, time)), sheet.place(point_at(under, time))) < 1.5) ++near;
  }
  // The probes may all miss a spike.
  const auto peak = [&](const Series& series) {
    return sheet.y.share(std::ranges::max(series.y, {}, [](double y) { return std::abs(y); }));
  };
  return near >= probes * share && !(std::abs(peak(over) - peak(under)) > 0.1);
}

/// Where dashes tell a plot's curves apart, the wide line is faint, so that they still show against it.
void widen_covered(std::vector<Series>& all, const Sheet& sheet, bool dashes_matter) {
  std::vector<Dash> dashes(all.size());
  std::ranges::transform(all, dashes.begin(), &Series::dash);
  for (std::size_t i = all.size(); i-- > 0;) {
    if (!is_curve(all[i]) || all[i].opacity < 1 || !all[i].lane) continue;
    for (std::size_t k = i + 1; k < all.size(); ++k) {
      // Two unknowns that only end up alike must keep their own looks.
      const double share = dashes_matter && dashes[i] != dashes[k] ? 1 : 0.75;
      if (!is_curve(all[k]) || !all[k].lane || !covers(all[k], all[i], share, sheet)) continue;
      all[i].width = std::clamp(all[k].width + 3, all[i].width, 14.0);
      all[i].dash = Dash::solid;
      all[i].marker = Marker::none;
      if (dashes_matter) all[i].opacity = 0.3;
    }
  }
  // A wide line must not hide another curve in its turn.
  if (dashes_matter) std::ranges::stable_partition(all, [](const Series& each) { return each.opacity < 1; });
}

/// The outer edge of a stack's layer, where the layer is thicker than the line would be. It breaks where the
/// layer changes sign, and so leaps to the other side of the stack.
Series edge_of(const Series& area, const Sheet& sheet) {
  Series edge{.x = area.x, .y = area.y, .color = area.color, .width = 1.2};
  for (std::size_t i = 0; i < area.base.size(); ++i) {
    const double height = std::abs(sheet.y.share(area.y[i]) - sheet.y.share(area.base[i])) * sheet.size.y;
    const bool leaps = i > 0 && (area.y[i] < area.base[i]) != (area.y[i - 1] < area.base[i - 1]);
    if (height < edge.width || leaps) edge.y[i] = std::numeric_limits<double>::quiet_NaN();
  }
  return edge;
}

/// Returns the faint inside of the bars, and leaves the series their outline.
Series outline_bars(Series& bars, const Sheet& sheet) {
  const std::size_t count = bars.x.size();
  const double half = count > 1 ? (sheet.x.share(bars.x[1]) - sheet.x.share(bars.x[0])) / 2 : 0.05;
  Series inside{.kind = SeriesKind::area, .color = bars.color, .opacity = 0.25 * bars.opacity};
  const double foot = std::max(sheet.y.value_at(0), 0.0);
  const auto add = [&](std::size_t i, double side, double height) {
    inside.x.push_back(sheet.x.value_at(sheet.x.share(bars.x[i]) + side * half));
    inside.y.push_back(std::max(height, foot));
  };
  for (std::size_t i = 0; i < count; ++i) {
    if (i == 0) add(i, -1, foot);
    add(i, -1, bars.y[i]);
    add(i, 1, bars.y[i]);
    if (i + 1 == count) add(i, 1, foot);
  }
  bars.kind = SeriesKind::line;
  bars.marker = Marker::none;
  bars.x = inside.x;
  bars.y = inside.y;
  inside.base.assign(inside.x.size(), foot);
  return inside;
}

}  // namespace

glm::dvec2 point_at(const Series& series, double time) {
  const std::vector<double>& times = series.times();
  const auto after = static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
  if (after == times.size() || (after == 0 && times[0] != time))
    return glm::dvec2(std::numeric_limits<double>::quiet_NaN());
  const glm::dvec2 end(series.x[after], series.y[after]);
  if (times[after] == time) return end;
  if (after < series.skips.size() && series.skips[after])
    return glm::dvec2(std::numeric_limits<double>::quiet_NaN());
  const double share = (time - times[after - 1]) / (times[after] - times[after - 1]);
  const glm::dvec2 point = glm::mix(glm::dvec2(series.x[after - 1], series.y[after - 1]), end, share);
  return {point.x, series.kind == SeriesKind::stairs ? end.y : point.y};
}

void make_legible(Chart& chart, const Scale& x, const Scale& y, glm::dvec2 size) {
  const Sheet sheet{x, y, size};
  std::vector<Series> fills;
  std::vector<Series> lines;
  for (Series& series : chart.series) {
    series.x.resize(std::min(series.x.size(), series.y.size()));
    const bool rising_x = is_curve(series) && chart.time == Time::along_x;
    const std::vector<bool> breaks = take_breaks(series, sheet, rising_x);
    if (std::optional<Series> band = rising_x ? band_of(series, breaks, sheet) : std::nullopt) {
      series.kind = SeriesKind::line;
      series.marker = Marker::none;
      series.width = std::min(series.width, 1.5);
      series.x = band->x;
      series.y = band->base;
      lines.push_back(series);
      series.y = band->y;
      fills.push_back(std::move(*band));
    } else if (series.kind == SeriesKind::bars) {
      fills.push_back(outline_bars(series, sheet));
    } else if (series.kind == SeriesKind::area && !series.label.empty()) {
      // The grid shows through a stack's layers, and a line keeps each one's edge sharp.
      lines.push_back(edge_of(series, sheet));
      series.opacity *= 0.6;
      fills.push_back(std::move(series));
      continue;
    } else if (is_curve(series)) {
      if (std::ranges::count(breaks, true) > 0) lines.push_back(break_up(series, breaks));
      if (!rising_x && is_tangled(series, sheet)) {
        series.width = 0.8;
        series.dash = Dash::solid;
      }
    }
    lines.push_back(std::move(series));
  }
  if (chart.time != Time::none) widen_covered(lines, sheet, !chart.key.empty());
  chart.series = std::move(fills);
  std::ranges::move(lines, std::back_inserter(chart.series));
}

}  // namespace phasebox::output
