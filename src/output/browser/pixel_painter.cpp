// Paints on one of the browser's canvases.

#include <fmt/format.h>

#include <array>
#include <numbers>

#include "base/browser/page.hpp"
#include "base/text.hpp"
#include "output/fonts.hpp"
#include "output/painter.hpp"

namespace phasebox::output {
namespace {

using emscripten::val;

val new_canvas(int width, int height) {
  const val canvases = base::page_object("canvas2d");
  [[maybe_unused]] static const bool has_fonts = [&] {
    for (const auto& [file, family, weight] : {std::array<std::string, 3>{"Inter-Regular.ttf", "Own", "400"},
                                               {"Inter-SemiBold.ttf", "Own", "600"},
                                               {"DejaVuSans.ttf", "Symbols", "400"}}) {
      const std::string_view bytes = base::find_resource(fonts(), file).value();
      canvases.call<void>("addFont", family, weight,
                          emscripten::typed_memory_view(bytes.size(), bytes.data()));
    }
    return true;
  }();
  return canvases.call<val>("create", width, height);
}

void set_font(val& canvas, const Lettering& lettering) {
  canvas.set("font",
             fmt::format("{} {}px Own, Symbols, sans-serif", lettering.bold ? 600 : 400, lettering.size));
}

void set_color(val& canvas, const char* style, Color color, double opacity) {
  canvas.set(style, fmt::format("#{:06x}", color & 0xFFFFFFU));
  canvas.set("globalAlpha", opacity);
}

void trace(const val& canvas, const Lines& lines) {
  canvas.call<void>("beginPath");
  for (const auto& line : lines) {
    for (const Point& point : line)
      canvas.call<void>(&point == line.data() ? "moveTo" : "lineTo", point.x, point.y);
  }
}

}  // namespace

struct PixelPainter::State {
  val canvas;
  int width;
  int height;
};

PixelPainter::PixelPainter(int width, int height, double scale)
    : state_(std::make_unique<State>(new_canvas(width, height), width, height)) {
  state_->canvas.call<void>("scale", scale, scale);
  state_->canvas.set("lineJoin", "round");
}

PixelPainter::~PixelPainter() = default;

void PixelPainter::stroke(const Lines& lines, const Ink& ink) {
  val& canvas = state_->canvas;
  std::vector<double> dashes;
  for (const double length : dash_pattern(ink.dash)) dashes.push_back(length * ink.width);
  set_color(canvas, "strokeStyle", ink.color, ink.opacity);
  canvas.set("lineWidth", ink.width);
  canvas.call<void>("setLineDash", val::array(dashes));
  trace(canvas, lines);
  canvas.call<void>("stroke");
}

void PixelPainter::fill(const Lines& outlines, const Ink& ink) {
  set_color(state_->canvas, "fillStyle", ink.color, ink.opacity);
  trace(state_->canvas, outlines);
  state_->canvas.call<void>("fill");
}

void PixelPainter::text(Point at, std::string_view text, const Lettering& lettering) {
  val& canvas = state_->canvas;
  canvas.call<void>("save");
  canvas.call<void>("translate", at.x, at.y);
  if (lettering.upwards) canvas.call<void>("rotate", -std::numbers::pi / 2);
  set_font(canvas, lettering);
  set_color(canvas, "fillStyle", lettering.color, 1);
  canvas.set("textAlign", lettering.anchor == Anchor::start    ? "left"
                          : lettering.anchor == Anchor::middle ? "center"
                                                               : "right");
  canvas.call<void>("fillText", base::printable(text), 0, 0);
  canvas.call<void>("restore");
}

Image PixelPainter::finish() const {
  Image image(state_->width, state_->height);
  const val pixels = state_->canvas.call<val>("getImageData", 0, 0, image.width, image.height)["data"];
  val(emscripten::typed_memory_view(image.pixels.size(), image.pixels.data())).call<void>("set", pixels);
  return image;
}

double text_width(std::string_view text, const Lettering& lettering) {
  static val ruler = new_canvas(1, 1);
  set_font(ruler, lettering);
  return ruler.call<val>("measureText", base::printable(text))["width"].as<double>();
}

}  // namespace phasebox::output
