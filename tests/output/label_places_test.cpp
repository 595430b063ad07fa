#include "output/label_places.hpp"

#include <gtest/gtest.h>

namespace phasebox::output {
namespace {

constexpr base::Rect label_test_area{{0, 0}, {600, 400}};

/// A wall from top to bottom, at x = 330.
InkMap wall_ink() {
  InkMap ink(label_test_area, 1);
  ink.line({330, 0}, {330, 400}, 1.5F, 1);
  ink.finish();
  return ink;
}

TEST(LabelPlaces, ALabelCutsNoWallAndCoversNoOtherLabel) {
  const LabelWish wish{.at = {310, 200}, .size = {100, 16}, .clearance = 8, .reach = 280};
  std::vector<base::Rect> taken;
  for (int i = 0; i < 6; ++i) {
    const base::Rect place = place_label(wish, wall_ink(), label_test_area, taken, std::nullopt).value();
    EXPECT_TRUE(place.max.x < 329 || place.min.x > 331);
    for (const base::Rect& other : taken) EXPECT_FALSE(other.contains(place.center()));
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
}  // namespace phasebox::output
