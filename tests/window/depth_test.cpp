// The pixels of a 3-D view.

#include <gtest/gtest.h>

#include "window/driver.hpp"

namespace phasebox::test {
namespace {

/// An upright red cloth in the plane z = 0, a green ball in front of it and a blue one behind.
constexpr const char* cloth_between_balls = R"(
simulation.methods = ["euler"]
particle = [{ position = [-0.5, 2, 1], radius = 0.2, color = "#00ff00" }, { position = [0.5, 2, -1], radius = 0.2, color = "#0000ff" }]
grid = [{ count = [5, 5], origin = [-1, 3, 0], across = [0.5, 0, 0], down = [0, -0.5, 0], color = "#ff0000" }]
view = { orbit = true, yaw = 0, pitch = 15, center = [0, 1.6, 0], height = 5, grid = false })";

glm::ivec3 pixel_at(Driver& w, Vec3 point) {
  const output::Image image = w.window().picture();
  const glm::ivec2 at = w.place(point);
  const std::uint8_t* bytes =
      &image.pixels[std::size_t{4} * static_cast<std::size_t>(at.y * image.width + at.x)];
  return {bytes[0], bytes[1], bytes[2]};
}

bool is_mostly(glm::ivec3 color, int channel) {
  return color[channel] > 60 + std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
}

TEST(Depth, NearThingsHideFarOnesFromEitherSide) {
  const ScratchFolder folder;
  Driver w(folder.write("cloth.toml", cloth_between_balls));
  EXPECT_TRUE(is_mostly(pixel_at(w, {-0.5, 2, 1}), 1));
  EXPECT_TRUE(is_mostly(pixel_at(w, {0.5, 2, -1}), 0));
  w.ws().viewer.view.yaw = 180;
  w.settle();
  EXPECT_TRUE(is_mostly(pixel_at(w, {-0.5, 2, 1}), 0));
  EXPECT_TRUE(is_mostly(pixel_at(w, {0.5, 2, -1}), 2));
}

TEST(Depth, ABallsShadowLiesStraightUnderIt) {
  const ScratchFolder folder;
  Driver w(folder.write("cloth.toml", cloth_between_balls));
  EXPECT_LT(pixel_at(w, {-0.5, 0, 1}).g, 0.7 * pixel_at(w, {0.5, 0, 1}).g);
}

}  // namespace
}  // namespace phasebox::test
