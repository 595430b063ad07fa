#include "plots/lanes.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <glm/glm.hpp>

#include "sim/styles.hpp"

namespace phasebox::plots {
namespace {

glm::dvec3 linear_light(output::Color color) {
  const auto light = [color](unsigned shift) {
    const double value = (color >> shift & 0xFFU) / 255.0;
    return value < 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  return {light(16), light(8), light(0)};
}

constexpr glm::dvec3 luminance{0.2126, 0.7152, 0.0722};

/// In CIELAB, where a distance of about 2 can just be seen.
glm::dvec3 as_seen(output::Color color, const glm::dmat3& eye) {
  const glm::dvec3 light = glm::clamp(linear_light(color) * eye, 0.0, 1.0);
  const auto felt = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
  const double x = felt(glm::dot(light, {0.4124, 0.3576, 0.1805}) / 0.9505);
  const double y = felt(glm::dot(light, luminance));
  const double z = felt(glm::dot(light, {0.0193, 0.1192, 0.9505}) / 1.089);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

TEST(LaneColours, StandOutAndNoTwoLookAlikeToTheColourBlind) {
  // Full sight, then protanopia and deuteranopia as Machado, Oliveira and Fernandes model them.
  const std::array eyes{glm::dmat3(1),
                        glm::dmat3(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052),
                        glm::dmat3(0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969)};
  for (const bool dark : {true, false}) {
    const auto colour = [dark](int style) { return lane_series(style, dark).color.value(); };
    const auto brightness = [](output::Color of) { return glm::dot(linear_light(of), luminance) + 0.05; };
    for (int one = 0; one < sim::style_colors; ++one) {
      const double ratio = brightness(colour(one)) / brightness(dark ? 0x13161B : 0xFFFFFF);
      EXPECT_GT(std::max(ratio, 1 / ratio), 2.99) << one;
      for (int other = 0; other < one; ++other) {
        for (const glm::dmat3& eye : eyes)
          EXPECT_GT(glm::distance(as_seen(colour(one), eye), as_seen(colour(other), eye)), 18)
              << one << ", " << other;
      }
    }
  }
}

}  // namespace
}  // namespace phasebox::plots
