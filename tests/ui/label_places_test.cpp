#include "ui/label_places.hpp"

#include <gtest/gtest.h>

namespace phasebox::ui {
namespace {

constexpr render::Rect label_test_area{{0, 0}, {600, 400}};

/// A white wall from top to bottom, at x = 330, on black.
InkMap wall_ink() {
  const std::vector<render::Stroke> wall{{{330, 0}, {330, 400}, 3, 0, {}, 0xFFFFFFFF}};
  return {render::Picture{label_test_area, {wall}}, 0xFF000000, 1};
}

TEST(LabelPlaces, ALabelCutsNoWallAndCoversNoOtherLabel) {
  const LabelWish wish{.at = {310, 200}, .size = {100, 16}, .clearance = 8, .reach = 280};
  std::vector<render::Rect> taken;
  for (int i = 0; i < 6; ++i) {
    const render::Rect place = place_label(wish, wall_ink(), label_test_area, taken, std::nullopt).value();
    EXPECT_TRUE(place.max.x < 329 || place.min.x > 331);
    for (const render::Rect& other : taken) EXPECT_FALSE(other.contains(place.center()));
    taken.push_back(place);
  }
}

TEST(LabelPlaces, ALabelFollowsItsPointUntilSomethingIsInTheWay) {
  LabelWish wish{.at = {103, 200}, .size = {100, 16}, .clearance = 8, .reach = 280};
  const LabelMemory above{{100, 200}, {100, 180}};
  EXPECT_EQ(place_label(wish, wall_ink(), label_test_area, {}, above).value().center(), glm::vec2(103, 180));
  wish.at.x = 300;
  EXPECT_LT(place_label(wish, wall_ink(), label_test_area, {}, above).value().max.x, 329);
}

}  // namespace
}  // namespace phasebox::ui
