#include "ui/camera.hpp"

#include <gmock/gmock.h>

namespace phasebox::ui {
namespace {

TEST(Camera, MapsBothWaysFlatAndTurned) {
  const Camera flat({.center = Vec3(1, 2, 0), .width = 8}, {{100, 50}, {900, 450}});
  EXPECT_EQ(flat.to_screen({2, 3, 7}), glm::vec2(600, 150));
  const Camera turned({.width = 8, .orbit = true, .yaw = 90, .pitch = 0, .perspective = false},
                      {{0, 0}, {800, 400}});
  EXPECT_LT(glm::distance(turned.to_screen({5, 1, -2}), {600, 100}), 1e-3);
  EXPECT_LT(glm::distance(turned.to_world({600, 100}, {5, 0, 0}), {5, 1, -2}), 1e-9);
  EXPECT_LT(glm::distance(glm::vec2(turned.matrix() * glm::vec4(5, 1, -2, 1)), {600, 100}), 1e-3);
}

TEST(Camera, PerspectiveKeepsTheCentresScaleAndFollowsSimilarTriangles) {
  const Camera camera({.center = Vec3(0, 0, 1), .width = 8, .orbit = true, .yaw = 0, .pitch = 0},
                      {{0, 0}, {800, 400}});
  EXPECT_LT(glm::distance(camera.to_screen({1, 1, 1}), {500, 100}), 1e-3);
  // The picture is 4 units high, so the eye is 10.4 in front of the centre. Half way there, all is doubled.
  const Vec3 close(1, 0.5, 1 + 5.2);
  EXPECT_LT(glm::distance(camera.to_screen(close), {600, 100}), 1e-3);
  EXPECT_LT(glm::distance(camera.to_world({600, 100}, {0, 0, close.z}), close), 1e-9);
  const glm::vec4 seen = camera.matrix() * glm::vec4(close, 1);
  EXPECT_LT(glm::distance(glm::vec2(seen) / seen.w, {600, 100}), 1e-3);
  EXPECT_FALSE(camera.faces({0, 0, 12}));
}

}  // namespace
}  // namespace phasebox::ui
