#include "output/label_places.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

namespace phasebox::output {
namespace {

bool boxes_meet(const base::Rect& a, const base::Rect& b) {
  return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

}  // namespace

InkMap::InkMap(base::Rect area, float unit)
    : area_(area),
      cell_(5 * unit),
      count_(glm::max(glm::ivec2(area_.size() / cell_), 0) + 2),
      ink_(index_of(0, count_.y)) {}

void InkMap::finish() {
  for (int row = 1; row < count_.y; ++row) {
    float along = 0;
    for (int column = 1; column < count_.x; ++column) {
      along += ink_[index_of(column, row)];
      ink_[index_of(column, row)] = along + ink_[index_of(column, row - 1)];
    }
  }
}

std::size_t InkMap::index_of(int column, int row) const {
  return static_cast<std::size_t>(row) * static_cast<std::size_t>(count_.x) +
         static_cast<std::size_t>(column);
}

/// The first row and column stay empty, to start the sums from.
glm::ivec2 InkMap::cell_of(glm::vec2 point) const {
  return glm::clamp((point - area_.min) / cell_ + 1.0F, glm::vec2(1), glm::vec2(count_ - 1));
}

void InkMap::blot(glm::vec2 at, float radius, float weight) {
  if (!area_.grown(radius).contains(at)) return;
  const glm::ivec2 first = cell_of(at - radius);
  const glm::ivec2 last = cell_of(at + radius);
  for (int row = first.y; row <= last.y; ++row) {
    for (int column = first.x; column <= last.x; ++column)
      ink_[index_of(column, row)] = std::max(ink_[index_of(column, row)], weight);
  }
}

void InkMap::line(glm::vec2 from, glm::vec2 to, float radius, float weight) {
  radius = std::min(radius, 8 * cell_);
  const int pieces =
      1 + static_cast<int>(std::min(glm::distance(from, to) / std::max(cell_, radius), 2000.0F));
  for (int i = 0; weight > 0 && i <= pieces; ++i)
    blot(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(pieces)), radius, weight);
}

float InkMap::under(base::Rect box) const {
  const glm::ivec2 before = cell_of(box.min) - 1;
  const glm::ivec2 last = cell_of(box.max);
  return ink_[index_of(last.x, last.y)] - ink_[index_of(before.x, last.y)] -
         ink_[index_of(last.x, before.y)] + ink_[index_of(before.x, before.y)];
}

std::optional<base::Rect> place_label(const LabelWish& wish, const InkMap& ink, base::Rect area,
                                      const std::vector<base::Rect>& taken,
                                      const std::optional<LabelMemory>& last) {
  // Costs are in lines of text of distance. A curve that crosses the label inks some four cells, and is worth
  // going the whole reach to avoid. A jump must gain four lines, or labels would flit about.
  constexpr float a_cell_of_ink = 5;
  constexpr float a_jump = 4;
  constexpr int directions = 16;
  const float line = wish.size.y;
  std::optional<base::Rect> best;
  float least = std::numeric_limits<float>::infinity();
  const auto consider = [&](glm::vec2 middle, float cost) {
    const base::Rect box{middle - wish.size / 2.0F, middle + wish.size / 2.0F};
    const float distance = glm::distance(wish.at, glm::clamp(wish.at, box.min, box.max));
    if (distance < 0.9F * wish.clearance || distance > wish.clearance + wish.reach) return;
    cost += distance / line + (1 - glm::dot(glm::normalize(middle - wish.at), wish.direction)) / 2;
    if (cost >= least || !area.contains(box.min) || !area.contains(box.max)) return;
    cost += a_cell_of_ink * ink.under(box);
    if (cost >= least ||
        std::ranges::any_of(taken, [&](const base::Rect& other) { return boxes_meet(box, other); }))
      return;
    least = cost;
    best = box;
  };
  const auto heading = [](int i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / directions;
    return glm::vec2(std::cos(angle), std::sin(angle));
  };
  if (last) {
    const glm::vec2 following = last->middle + wish.at - last->at;
    consider(following, 0);
    consider(last->middle, 0.5F);
    for (int i = 0; i < directions; ++i) consider(following + line / 4 * heading(i), 1);
  }
  for (int ring = 0; static_cast<float>(ring) * 0.7F * line <= wish.reach; ++ring) {
    for (int i = 0; i < directions; ++i) {
      // The box touches the ring with the side or the corner that faces the point.
      const glm::vec2 touch =
          wish.at + (wish.clearance + static_cast<float>(ring) * 0.7F * line) * heading(i);
      consider(touch + glm::clamp(3.0F * heading(i), -1.0F, 1.0F) * wish.size / 2.0F, last ? a_jump : 0);
    }
  }
  return best;
}

std::optional<std::pair<glm::vec2, glm::vec2>> leader_line(const LabelWish& wish, base::Rect place) {
  const glm::vec2 edge = glm::clamp(wish.at, place.min, place.max);
  if (glm::distance(edge, wish.at) <= wish.clearance + 0.65F * wish.size.y) return std::nullopt;
  return std::pair(wish.at + 0.6F * wish.clearance * glm::normalize(edge - wish.at), edge);
}

std::string lasting_name(std::string text) {
  std::erase_if(text, [](char c) { return c < 'A'; });
  return text;
}

}  // namespace phasebox::output
