#include "ui/canvas.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

TEST(Canvas, ARayStopsShortOfWhatIsCovered) {
  const Headless window("spiral");
  Canvas canvas(Camera({.width = 8}, {{0, 0}, {800, 400}}), std::nullopt);
  canvas.cover({{600, 10}, {790, 150}});
  EXPECT_DOUBLE_EQ(canvas.reach({400, 200}, {2, -1}, 10), 95);  // Its left side.
  EXPECT_DOUBLE_EQ(canvas.reach({400, 200}, {8, -1}, 10), 40);  // Its foot.
  EXPECT_DOUBLE_EQ(canvas.reach({400, 100}, {1, 0}, 10), 190);
  for (const glm::dvec2 way : {glm::dvec2(1, 0), {-2, 1}, {0, -1}})
    EXPECT_TRUE(std::isinf(canvas.reach({400, 200}, way, 10)));
  EXPECT_FALSE(canvas.in_sight({700, 100}));
  EXPECT_TRUE(canvas.in_sight({700, 200}));
}

}  // namespace
}  // namespace phasebox::ui
