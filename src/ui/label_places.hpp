#pragma once

// Where a label can stand without hiding anything. The picture is reduced to a coarse map of its ink, and of
// the places around a label's point the cheapest is taken: ink costs most, then distance, then moving.

#include <optional>
#include <vector>

#include "render/picture.hpp"

namespace phasebox::ui {

class InkMap {
 public:
  /// `unit` is the points to a design length.
  InkMap(const render::Picture& picture, render::Color background, float unit);

  /// Roughly how many cells within the box hold something that can be seen.
  float under(render::Rect box) const;

 private:
  void add(const std::vector<render::Stroke>& strokes);
  void add(const std::vector<render::Mark>& marks);
  void add(const std::vector<render::Corner>& /*fills*/) {}  // Text on a plain fill hides nothing.
  void add(const render::Crowd& crowd);
  void add(const render::Solids& solids);
  void blot(glm::vec2 at, float radius, float weight);
  float weight_of(render::Color color) const;
  glm::ivec2 cell_of(glm::vec2 point) const;
  std::size_t index_of(int column, int row) const;

  render::Rect area_;
  render::Color background_;
  float cell_;
  glm::ivec2 count_;
  std::vector<float> ink_;  ///< In the end, the sum of all cells above and to the left of each.
};

struct LabelWish {
  glm::vec2 at{0};  ///< The point that it names.
  glm::vec2 size{0};
  float clearance = 0;  ///< The least and the most distance from that point.
  float reach = 0;
  glm::vec2 direction{1, 0};  ///< The side that it would rather be on.
};

/// Where a label stood in the last frame.
struct LabelMemory {
  glm::vec2 at{0};
  glm::vec2 middle{0};
};

/// None if every place is outside `area` or overlaps one that is `taken`.
std::optional<render::Rect> place_label(const LabelWish& wish, const InkMap& ink, render::Rect area,
                                        const std::vector<render::Rect>& taken,
                                        const std::optional<LabelMemory>& last);

}  // namespace phasebox::ui
