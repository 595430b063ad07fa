#pragma once

// A plot as plain data. The same value is drawn in the window, and written as SVG, PNG or CSV.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace phasebox::output {

/// 0xRRGGBB.
using Color = std::uint32_t;

enum class Dash { solid, dashed, dotted, dash_dot, long_dash };

enum class Marker { none, circle, square, diamond, triangle, triangle_down, cross, plus };

struct Range {
  double min = 0;
  double max = 1;
};

struct Axis {
  std::string label;
  bool logarithmic = false;    ///< Values that are not positive are then left out.
  std::optional<Range> range;  ///< By default it fits the data.
  std::string unit;            ///< Of the values. The ticks may be in a multiple of it.
  /// Makes a logarithmic axis symmetric: it keeps the sign, and is nearly linear within this of 0.
  std::optional<double> linear_within;
};

enum class SeriesKind {
  line,    ///< With its marker on every point while there is room.
  stairs,  ///< Each y holds from the x before it to its own, as a step size does.
  points,  ///< Markers alone.
  area,    ///< Filled between `base` and y.
  bars,    ///< A histogram: x is the middle of each bin.
};

/// A point that is not finite breaks the line.
struct Series {
  std::string label;  ///< Empty keeps it out of the legend.
  SeriesKind kind = SeriesKind::line;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> base;    ///< An area's other edge; empty for 0.
  std::optional<Color> color;  ///< By default the colour of text.
  Dash dash = Dash::solid;
  Marker marker = Marker::none;
  double width = 2;  ///< Of the line, in pixels at the ordinary text size.
  double opacity = 1;
  std::string name;     ///< In a table; by default its label.
  bool hollow = false;  ///< Its markers are rings, as for points that do not count.

  /// The lane whose present run this is, by its place among the lanes.
  std::optional<std::size_t> lane;
  std::vector<double> t;      ///< The time of each point, unless that is x.
  std::vector<bool> skips;    ///< For each point, whether some were left out before it; empty if none were.
  std::vector<bool> between;  ///< For each point, whether it lies inside a step and has no marker; or empty.
  bool ghost = false;         ///< Of an earlier run.
  /// Only so many points, from the first, decide an automatic range. A lane that blows up leaves the picture.
  std::size_t framed = std::numeric_limits<std::size_t>::max();

  const std::vector<double>& times() const { return t.empty() ? x : t; }
};

struct Box {
  Range x;
  Range y;
};

/// A faintly shaded part of the plane of any shape, such as a stability region, as boxes that do not overlap.
struct Region {
  std::string label;
  std::vector<Box> boxes;
  std::optional<Color> color;
  bool solid = false;  ///< It is no faint shade, but one of the colours of a map that fills the plot.
};

/// The numbers behind a map of colours: one for each x at each y in turn.
struct Map {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<float> values;
};

enum class Along { x, y };

/// A faint stripe over a range of one axis, such as a caution's threshold.
struct Band {
  Along axis = Along::y;
  Range range;
  std::string label;
  std::optional<Color> color;
};

/// A thin line across the plot at one value of an axis, such as the time when a slider moved.
struct Mark {
  Along axis = Along::x;
  double at = 0;
  std::string label;
  std::optional<Color> color;
};

/// Words beside a point.
struct Note {
  double x = 0;
  double y = 0;
  std::string text;
  std::optional<Color> color;
};

/// Where a chart's series have the time of the run.
enum class Time { none, along_x, along_series };

/// Regions and bands lie behind the series, marks and notes in front. Only series and regions decide the
/// range of an axis that has none.
struct Chart {
  std::string title;
  std::string caption;  ///< One line under the plot, or in its place if it is empty.
  Axis x;
  Axis y;
  bool equal_scale = false;  ///< A unit is as long on one axis as on the other.
  std::vector<Series> series;
  std::vector<Region> regions;
  std::vector<Band> bands;
  std::vector<Mark> marks;
  std::vector<Note> notes;
  Time time = Time::none;
  std::vector<Series> key;  ///< The legend's entries, if they are not simply the labelled series.
  std::optional<Map> map;   ///< Its regions draw it.
};

/// Turns series that share their x into areas piled on each other: positive values upwards from 0, negative
/// ones downwards.
void stack(std::vector<Series>& layers);

/// The series that a legend lists, without their points. No label comes twice.
std::vector<Series> legend_of(const Chart& chart);

/// The lengths of ink and gap in turn, in line widths; empty for a solid line.
std::vector<double> dash_pattern(Dash dash);

}  // namespace phasebox::output
