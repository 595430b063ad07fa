#pragma once

// The few marks that a chart is made of, so that one layout serves the window, SVG and PNG.

#include <glm/ext/vector_double2.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/rect.hpp"
#include "output/chart.hpp"
#include "output/image.hpp"

namespace phasebox::output {

using base::Rect;

/// In pixels from the top left.
using Point = glm::dvec2;
using Lines = std::vector<std::vector<Point>>;

struct Ink {
  Color color = 0;
  double opacity = 1;
  double width = 1;
  Dash dash = Dash::solid;
};

enum class Anchor { start, middle, end };

struct Lettering {
  double size = 14;
  Color color = 0;
  Anchor anchor = Anchor::start;
  bool bold = false;
  bool upwards = false;
};

struct Stamp {
  Marker marker = Marker::circle;
  double radius = 3;
  bool hollow = false;
};

class Painter {
 public:
  virtual ~Painter() = default;

  virtual void stroke(const Lines& lines, const Ink& ink) = 0;
  /// Convex outlines, unless they come from the functions below.
  virtual void fill(const Lines& outlines, const Ink& ink) = 0;
  /// `at` is on the baseline.
  virtual void text(Point at, std::string_view text, const Lettering& lettering) = 0;

  // These have what a file needs, and the window does them in its own way.

  virtual void markers(const std::vector<Point>& places, const Stamp& stamp, const Ink& ink);
  /// Each point of `foot` lies straight below or above that of `top`, and both run to the right.
  virtual void fill_between(const std::vector<Point>& top, const std::vector<Point>& foot, const Ink& ink);
  virtual double width_of(std::string_view text, const Lettering& lettering) const;
};

class SvgPainter final : public Painter {
 public:
  SvgPainter(int width, int height, std::string_view title);

  void stroke(const Lines& lines, const Ink& ink) override;
  void fill(const Lines& outlines, const Ink& ink) override;
  void text(Point at, std::string_view text, const Lettering& lettering) override;

  std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  std::string svg_;
};

class PixelPainter final : public Painter {
 public:
  /// The picture is `width` by `height` pixels, with `scale` of them to one of the painter's.
  PixelPainter(int width, int height, double scale);
  ~PixelPainter() override;

  void stroke(const Lines& lines, const Ink& ink) override;
  void fill(const Lines& outlines, const Ink& ink) override;
  void text(Point at, std::string_view text, const Lettering& lettering) override;

  Image finish() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

double text_width(std::string_view text, const Lettering& lettering);

std::vector<Point> corners(const Rect& box);

/// Cuts a line to the box; false if none of it is left.
bool clip_line(Point& a, Point& b, const Rect& box);

}  // namespace phasebox::output
