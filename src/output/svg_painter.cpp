#include <fmt/format.h>

#include "base/text.hpp"
#include "output/painter.hpp"

namespace phasebox::output {
namespace {

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char c : base::printable(text)) {
    switch (c) {
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '&': result += "&amp;"; break;
      default: result += c;
    }
  }
  return result;
}

std::string path_data(const Lines& lines, bool closed) {
  std::string data;
  for (const auto& line : lines) {
    for (const Point& point : line) {
      data += fmt::format("{}{:.2f} {:.2f}", &point == line.data() ? 'M' : 'L', point.x, point.y);
    }
    if (closed && !line.empty()) data += 'Z';
  }
  return data;
}

}  // namespace

SvgPainter::SvgPainter(int width, int height, std::string_view title)
    : svg_(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}"
     font-family="Inter, Helvetica, Arial, sans-serif" stroke="none" stroke-linejoin="round">
<title>{2}</title>
)",
                       width, height, xml_text(title))) {}

void SvgPainter::stroke(const Lines& lines, const Ink& ink) {
  if (lines.empty()) return;
  std::string dashes;
  for (const double length : dash_pattern(ink.dash)) {
    dashes += fmt::format("{}{:g}", dashes.empty() ? "" : " ", length * ink.width);
  }
  svg_ += fmt::format(
      R"(<path fill="none" stroke="#{:06x}" stroke-opacity="{:g}" stroke-width="{:g}" stroke-dasharray="{}" d="{}"/>)",
      ink.color, ink.opacity, ink.width, dashes.empty() ? "none" : dashes, path_data(lines, false));
  svg_ += '\n';
}

void SvgPainter::fill(const Lines& outlines, const Ink& ink) {
  if (outlines.empty()) return;
  svg_ += fmt::format(R"(<path fill="#{:06x}" fill-opacity="{:g}" d="{}"/>)", ink.color, ink.opacity,
                      path_data(outlines, true));
  svg_ += '\n';
}

void SvgPainter::text(Point at, std::string_view text, const Lettering& lettering) {
  if (text.empty()) return;
  const char* anchor = lettering.anchor == Anchor::start ? "start"
                       : lettering.anchor == Anchor::end ? "end"
                                                         : "middle";
  svg_ += fmt::format(
      R"svg(<text transform="translate({:.2f} {:.2f}){}" font-size="{:g}" font-weight="{}" )svg", at.x, at.y,
      lettering.upwards ? " rotate(-90)" : "", lettering.size, lettering.bold ? 600 : 400);
  svg_ +=
      fmt::format("text-anchor=\"{}\" fill=\"#{:06x}\">{}</text>\n", anchor, lettering.color, xml_text(text));
}

}  // namespace phasebox::output
