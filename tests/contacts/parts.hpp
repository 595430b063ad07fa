#pragma once

// Pieces of scene text, and dice for making random scenes.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>
#include <string>

#include "support/runs.hpp"

namespace phasebox::testing_support {

using std::string;
using step::Status;

constexpr auto naive = scene::ContactMode::naive;
constexpr auto caution = scene::ContactMode::caution;
constexpr auto swept = scene::ContactMode::swept;

constexpr double g = 9.8;
inline const string gravity = "world = {gravity = [0, -9.8]}\n";

inline string ball(double x, double y, double vx, double vy, double radius = 0.1, double mass = 1) {
  return fmt::format("[[particle]]\nposition = [{}, {}]\nvelocity = [{}, {}]\nradius = {}\nmass = {}\n", x, y,
                     vx, vy, radius, mass);
}

inline string segment(double x0, double y0, double x1, double y1, const string& more = "") {
  return fmt::format("[[wall]]\nfrom = [{}, {}]\nto = [{}, {}]\n{}\n", x0, y0, x1, y1, more);
}

inline string plane(double nx, double ny, const string& more = "") {
  return fmt::format("[[wall]]\npoint = [0, 0]\nnormal = [{}, {}]\n{}\n", nx, ny, more);
}

inline string pairs(double restitution) {
  return fmt::format("contacts = {{particles = true, restitution = {}}}\n", restitution);
}

/// For what must hold in both of the modes that promise to lose nothing.
class BothModes : public ::testing::TestWithParam<scene::ContactMode> {
 public:
  static string name(const ::testing::TestParamInfo<scene::ContactMode>& mode) {
    return mode.param == caution ? "caution" : "swept";
  }

 protected:
  static Ran run(const string& text, double until, const string& method = "") {
    return {text, until, method, GetParam()};
  }
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }
  double scale(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool chance(double probability) { return between(0, 1) < probability; }
  Vec3 direction() { return at_angle(between(0, 2 * std::numbers::pi)); }
  static Vec3 at_angle(double angle) { return {std::cos(angle), std::sin(angle), 0}; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace phasebox::testing_support
