#pragma once

// Something to draw a scene on. Places are in the scene's units; widths and radii are design lengths, which
// are scaled here. Whatever is not finite or lies outside the camera's area is left out.

#include <span>
#include <string>
#include <vector>

#include "output/label_places.hpp"
#include "ui/camera.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

struct Pen {
  Color color = 0;
  float width = 1.5F;
  render::Dashes dashes{};
};

class Canvas {
 public:
  /// Where a label goes if there is room: away from the middle of the picture, or above its point.
  enum class Side { outward, above };

  struct Label {
    glm::vec2 at;
    std::string text;
    Color color;
    Font font;
    std::optional<glm::vec2> pivot;
    float clearance;
    Side side = Side::outward;
    bool backed = false;
  };

  Canvas(const Camera& camera, std::optional<std::size_t> lane);

  const Camera& camera() const { return camera_; }

  /// In a split view, the one lane that this canvas shows.
  std::optional<std::size_t> lane() const { return lane_; }
  bool shows(std::size_t lane) const { return !lane_ || *lane_ == lane; }

  void line(Vec3 from, Vec3 to, const Pen& pen);
  void polyline(std::span<const Vec3> points, const Pen& pen);
  void arrow(Vec3 from, Vec3 to, const Pen& pen);
  void mark(Vec3 at, render::Shape shape, float radius, Color color);

  /// Any simple polygon.
  void fill(std::span<const Vec3> outline, Color color);

  /// Text beside a point, at least `clearance` from it, where it covers nothing that was drawn.
  void label(Vec3 at, std::string text, Color color, Font font = Font::small, float clearance = 8);

  /// Text at a place in the window. The pivot is the part of it that lies there: (0, 0) is its top left.
  void text(glm::vec2 at, glm::vec2 pivot, std::string text, Color color, Font font = Font::small);
  /// The same on a patch of the background, which dims what runs behind it.
  void backed_text(glm::vec2 at, glm::vec2 pivot, std::string words, Color color, Font font);

  /// These take places in the window. A stroke returns `travelled` plus its length, to carry dashes on.
  double stroke(glm::dvec2 from, glm::dvec2 to, const Pen& pen, double travelled = 0);
  void screen_arrow(glm::dvec2 from, glm::dvec2 to, const Pen& pen);
  void screen_mark(glm::dvec2 at, render::Shape shape, float radius, Color color);
  void screen_polyline(std::span<const glm::dvec2> points, const Pen& pen);
  void screen_fill(std::span<const glm::dvec2> outline, Color color);
  void screen_label(glm::vec2 at, std::string text, Color color, Font font = Font::small, float clearance = 8,
                    Side side = Side::outward);
  void box(Rect area, Color color);
  void triangle(render::Corner a, render::Corner b, render::Corner c);

  void crowd(render::Crowd crowd);
  void solids(render::Solids solids);

  /// No label is put here.
  void keep_clear(Rect area);
  std::span<const Rect> kept_clear() const { return kept_clear_; }
  /// Something lies over this, so text that would peep out from under it is left out as well.
  void cover(Rect area);
  /// Within the camera's area, and not covered.
  bool in_sight(glm::vec2 at) const;
  /// The multiple of `way` at which a ray first comes within `margin` of what is covered; infinite if never.
  double reach(glm::dvec2 from, glm::dvec2 way, float margin) const;

  /// Moves all that was drawn into a draw list.
  void finish(ImDrawList& list);

 private:
  template <class Item>
  std::vector<Item>& layer();
  void place_labels(ImDrawList& list, const output::InkMap& ink);
  std::vector<glm::dvec2> projected(std::span<const Vec3> points) const;

  Camera camera_;
  std::optional<std::size_t> lane_;
  float unit_;
  render::Picture picture_;
  std::vector<Label> labels_;
  std::vector<Rect> kept_clear_;
  std::vector<Rect> covered_;
};

}  // namespace phasebox::ui
