#include <plutovg.h>

#include <array>
#include <deque>
#include <limits>
#include <map>
#include <numbers>
#include <stdexcept>

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/fonts.hpp"
#include "output/painter.hpp"
#include "output/system_fonts.hpp"

namespace phasebox::output {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr float narrow(double value) { return static_cast<float>(value); }

/// The search opens every font of the system, and a chart measures and draws each label several times.
const std::vector<std::filesystem::path>& system_fonts_for(char32_t code) {
  thread_local std::map<char32_t, std::vector<std::filesystem::path>> found;
  const auto [entry, is_new] = found.try_emplace(code);
  if (is_new) entry->second = fonts_covering({code});
  return entry->second;
}

/// Inter, then DejaVu Sans and the system's fonts for the characters that it lacks.
class Typeface {
 public:
  explicit Typeface(const Lettering& lettering) : size_(narrow(lettering.size)) {
    for (const char* name : {lettering.bold ? "Inter-SemiBold.ttf" : "Inter-Regular.ttf", "DejaVuSans.ttf"}) {
      const std::string_view bytes = base::find_resource(fonts(), name).value();
      add(plutovg_font_face_load_from_data(bytes.data(), static_cast<unsigned>(bytes.size()), 0, nullptr,
                                           nullptr));
    }
  }

  /// Adds the text's outlines to the path, from the origin rightwards, and returns its width.
  float trace(std::string_view text, plutovg_path_t* path) {
    float x = 0;
    const std::string plain = base::printable(text);
    for (std::string_view rest = plain; !rest.empty();) {
      const base::Character character = base::first_character(rest);
      rest.remove_prefix(std::max<std::size_t>(character.length, 1));
      x += plutovg_font_face_get_glyph_path(face_for(character.code), size_, x, 0, character.code, path);
    }
    return x;
  }

 private:
  void add(plutovg_font_face_t* face) {
    if (face != nullptr) faces_.emplace_back(face, plutovg_font_face_destroy);
  }

  plutovg_font_face_t* face_for(char32_t code) {
    for (const auto& face : faces_) {
      if (has(face.get(), code)) return face.get();
    }
    for (const std::filesystem::path& file : system_fonts_for(code)) {
      // Read here, since PlutoVG would take a Windows path in the local code page.
      const std::string& bytes =
          files_.emplace_back(base::read_file(base::to_utf8(file), std::numeric_limits<unsigned>::max()));
      add(plutovg_font_face_load_from_data(bytes.data(), static_cast<unsigned>(bytes.size()), 0, nullptr,
                                           nullptr));
    }
    return faces_.back().get();
  }

  /// A character that a font lacks has the measurements of one that no font has.
  bool has(plutovg_font_face_t* face, char32_t code) const {
    const auto measure = [&](char32_t which) {
      float advance = 0;
      plutovg_rect_t box{};
      plutovg_font_face_get_glyph_metrics(face, size_, which, &advance, nullptr, &box);
      return std::array{advance, box.x, box.y, box.w, box.h};
    };
    return measure(code) != measure(0x10FFFE);
  }

  std::deque<std::string> files_;  ///< The faces look into these.
  std::vector<Owned<plutovg_font_face_t>> faces_;
  float size_;
};

Owned<plutovg_path_t> new_path() { return {plutovg_path_create(), plutovg_path_destroy}; }

void set_color(plutovg_canvas_t* canvas, Color color, double opacity) {
  const auto channel = [&](int shift) { return narrow((color >> shift & 0xFF) / 255.0); };
  plutovg_canvas_set_rgba(canvas, channel(16), channel(8), channel(0), narrow(opacity));
}

void trace(plutovg_canvas_t* canvas, const std::vector<Point>& line) {
  for (const Point& point : line) {
    (&point == line.data() ? plutovg_canvas_move_to : plutovg_canvas_line_to)(canvas, narrow(point.x),
                                                                              narrow(point.y));
  }
}

}  // namespace

struct PixelPainter::State {
  Owned<plutovg_surface_t> surface{nullptr, plutovg_surface_destroy};
  Owned<plutovg_canvas_t> canvas{nullptr, plutovg_canvas_destroy};
};

PixelPainter::PixelPainter(int width, int height, double scale) : state_(std::make_unique<State>()) {
  state_->surface.reset(plutovg_surface_create(width, height));
  if (!state_->surface) throw std::invalid_argument("cannot make a picture of that size");
  state_->canvas.reset(plutovg_canvas_create(state_->surface.get()));
  plutovg_canvas_scale(state_->canvas.get(), narrow(scale), narrow(scale));
  plutovg_canvas_set_line_join(state_->canvas.get(), PLUTOVG_LINE_JOIN_ROUND);
}

PixelPainter::~PixelPainter() = default;

void PixelPainter::stroke(const Lines& lines, const Ink& ink) {
  plutovg_canvas_t* canvas = state_->canvas.get();
  std::vector<float> dashes;
  for (const double length : dash_pattern(ink.dash)) dashes.push_back(narrow(length * ink.width));
  set_color(canvas, ink.color, ink.opacity);
  plutovg_canvas_set_line_width(canvas, narrow(ink.width));
  plutovg_canvas_set_dash_array(canvas, dashes.data(), static_cast<int>(dashes.size()));
  for (const auto& line : lines) trace(canvas, line);
  plutovg_canvas_stroke(canvas);
}

void PixelPainter::fill(const Lines& outlines, const Ink& ink) {
  plutovg_canvas_t* canvas = state_->canvas.get();
  set_color(canvas, ink.color, ink.opacity);
  for (const auto& outline : outlines) {
    trace(canvas, outline);
    plutovg_canvas_close_path(canvas);
  }
  plutovg_canvas_fill(canvas);
}

void PixelPainter::text(Point at, std::string_view text, const Lettering& lettering) {
  plutovg_canvas_t* canvas = state_->canvas.get();
  const auto path = new_path();
  const float width = Typeface(lettering).trace(text, path.get());
  plutovg_canvas_save(canvas);
  plutovg_canvas_translate(canvas, narrow(at.x), narrow(at.y));
  if (lettering.upwards) plutovg_canvas_rotate(canvas, -std::numbers::pi_v<float> / 2);
  if (lettering.anchor != Anchor::start) {
    plutovg_canvas_translate(canvas, lettering.anchor == Anchor::end ? -width : -width / 2, 0);
  }
  set_color(canvas, lettering.color, 1);
  plutovg_canvas_fill_path(canvas, path.get());
  plutovg_canvas_restore(canvas);
}

Image PixelPainter::finish() const {
  const plutovg_surface_t* surface = state_->surface.get();
  Image image(plutovg_surface_get_width(surface), plutovg_surface_get_height(surface));
  plutovg_convert_argb_to_rgba(image.pixels.data(), plutovg_surface_get_data(surface), image.width,
                               image.height, plutovg_surface_get_stride(surface));
  return image;
}

double text_width(std::string_view text, const Lettering& lettering) {
  return Typeface(lettering).trace(text, new_path().get());
}

}  // namespace phasebox::output
