#pragma once

// Where a label can stand without hiding anything. The picture is reduced to a coarse map of its ink, and of
// the places around a label's point the cheapest is taken: ink costs most, then distance, then moving.

#include <glm/ext/vector_int2.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/rect.hpp"

namespace phasebox::output {

class InkMap {
 public:
  /// `unit` is the points to a design length.
  InkMap(base::Rect area, float unit);

  /// A weight is 1 for what stands out from the background, down to 0 for a grid line.
  void blot(glm::vec2 at, float radius, float weight);
  void line(glm::vec2 from, glm::vec2 to, float radius, float weight);
  float cell() const { return cell_; }

  /// Call once, after all the ink.
  void finish();

  /// Roughly how many cells within the box hold something that can be seen.
  float under(base::Rect box) const;

 private:
  glm::ivec2 cell_of(glm::vec2 point) const;
  std::size_t index_of(int column, int row) const;

  base::Rect area_;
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
std::optional<base::Rect> place_label(const LabelWish& wish, const InkMap& ink, base::Rect area,
                                      const std::vector<base::Rect>& taken,
                                      const std::optional<LabelMemory>& last);

/// The line from a label's point to its place, if it had to move away.
std::optional<std::pair<glm::vec2, glm::vec2>> leader_line(const LabelWish& wish, base::Rect place);

/// Tells a label from frame to frame, though its numbers may change.
std::string lasting_name(std::string text);

}  // namespace phasebox::output
