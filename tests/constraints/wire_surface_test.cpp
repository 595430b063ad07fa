// Wires that cross themselves, or come to a cusp.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "constraints/rigs.hpp"

namespace phasebox::testing_support {
namespace {

std::string bead_on(const std::string& wire, const std::string& start, double dt) {
  return hanging(fmt::format("dt = {}", dt),
                 fmt::format("particle = [{{ {} }}]\nwire = [{{ on = 'p1', expr = '{}' }}]", start, wire));
}

/// Bernoulli's lemniscate is (cos p, -sin p cos p) / (1 + sin² p), with ds/dp = 1 / √(1 + sin² p). The speed
/// follows from the energy.
Vec3 on_lemniscate(double until) {
  const auto place = [](double p) {
    return Vec3(1, -std::sin(p), 0) * std::cos(p) / (1 + std::pow(std::sin(p), 2));
  };
  const auto rate = [&](double p) {
    return std::sqrt((16 - 2 * gravity * place(p).y) * (1 + std::pow(std::sin(p), 2)));
  };
  constexpr int steps = 200'000;
  double p = 0;
  for (int i = 0; i < steps; ++i) p += until / steps * rate(p + until / steps / 2 * rate(p));
  return place(p);
}

TEST(WireSurface, ABeadPassesWhereItsWireCrossesItself) {
  const std::string eight = "(x^2 + y^2)^2 - (x^2 - y^2)";
  const std::string start = "position = [1, 0], velocity = [0, -4]";
  const Vec3 end = on_lemniscate(5);
  for (const double dt : {0.01, 0.0093, 0.005, 0.0031, 0.002, 0.001, 0.0005})
    EXPECT_LT(glm::distance(Ran(bead_on(eight, start, dt), 5).x(), end), 2e5 * std::pow(dt, 4) + 2e-6) << dt;
  for (const char* method : {"rattle", "dopri5", "trapezoid", "radau5"}) {
    const Ran ran(bead_on(eight, start, 0.002), 5, method);
    EXPECT_LT(glm::distance(ran.x(), end), 0.01) << method << ran.state().message;
  }
}

TEST(WireSurface, ABeadSwingsThroughTheCrossingOfTwoCirclesFarFromTheOrigin) {
  const std::string start = "position = [101, 0]";
  const std::string hoop = "(x - 100)^2 + y^2 - 1";
  const Ran alone(bead_on(hoop, start, 0.005), 4);
  const Ran crossed(bead_on("(" + hoop + ")*((x - 101)^2 + (y + 0.3)^2 - 1)", start, 0.005), 4);
  EXPECT_LT(glm::distance(alone.x(), crossed.x()), 1e-4) << crossed.state().message;
}

TEST(WireSurface, ACuspStallsTheLaneWithItsEnergyWhole) {
  for (const char* wire : {"x^2 - y^3", "y - (x^2)^(1/3)", "y - abs(x)^(2/3)"}) {
    for (const char* method : {"rk4", "rattle", "dopri5", "xpbd", "backward-euler"}) {
      for (const double dt : {0.01, 0.0013}) {
        SCOPED_TRACE(fmt::format("{}, {}, {}", wire, method, dt));
        Ran ran(bead_on(wire, "position = [1, 1]", dt), 2, method);
        EXPECT_THAT(ran.state().message, testing::HasSubstr("cusp"));
        EXPECT_LT(glm::length(ran.x()), 8 * dt);
        // The first-order methods here lose some on the way.
        EXPECT_LT(
            ran.lane.method().order > 1 ? std::abs(ran.lane.energy().error()) : ran.lane.energy().error(),
            0.3);
      }
    }
  }
}

TEST(WireSurface, ABeadKeepsItsSpeedRoundACorner) {
  for (const double slope : {0.2, 1.0, 5.0}) {
    // It falls along each arm as on a slope, so after one and a half descents it is 3/4 of the way up the
    // other.
    const double descent = std::sqrt(2 * (1 + slope * slope) / (gravity * slope));
    for (const char* method : {"rk4", "rattle", "dopri5", "gauss4"}) {
      Ran bead(bead_on(fmt::format("y - {}*abs(x)", slope), fmt::format("position = [1, {}]", slope), 0.01),
               9.5 * descent, method);
      EXPECT_NEAR(bead.x().x, -0.75, 1e-4) << method << slope;
      EXPECT_THAT(bead.lane.warnings(), testing::IsEmpty()) << method << slope;
    }
  }
}

TEST(WireSurface, ABeadKeepsItsEnergyWherePiecesJoin) {
  for (const char* wire : {"y - (x > 0 ? sqrt(1 + 3*x) - 1 : x^2 - x)", "y - (x > 0 ? x^2 : 0)",
                           "abs(x) - acos(1 - y) - sqrt(2*y - y^2)"}) {
    for (const char* method : {"rk4", "rattle", "dopri5"}) {
      Ran bead(bead_on(wire, "position = [1, 1]", 0.01), 1.5, method);
      EXPECT_NEAR(bead.lane.energy().total, bead.lane.energy().initial, 0.02) << wire << method;
      EXPECT_THAT(bead.lane.warnings(), testing::IsEmpty()) << wire << method;
    }
  }
}

TEST(WireSurface, ABeadWithDragComesToRestInACorner) {
  for (const char* method : {"rk4", "dopri5", "verlet", "rattle"}) {
    const Ran bead(
        "world = {gravity = [0, -9.8], drag = 2}\nparticle = [{position = [1, 1]}]\n"
        "wire = [{on = 'p1', expr = 'y - abs(x)'}]",
        12, method);
    EXPECT_EQ(bead.state().status, step::Status::ok) << bead.state().message;
    EXPECT_LT(glm::length(bead.x()), 2e-3) << method;
  }
}

TEST(WireSurface, ACornerThatJerksARodGetsAWarning) {
  Ran bead(
      "world.gravity = [0, -9.8]\nparticle = [{position = [1, 1]}, {position = [1.7, 0.3]}]\n"
      "rod = [{from = 'p1', to = 'p2'}]\nwire = [{on = 'p1', expr = 'y - abs(x)'}]",
      1);
  ASSERT_EQ(bead.lane.warnings().size(), 1U);
  EXPECT_THAT(bead.lane.warnings()[0].text, testing::HasSubstr("has a corner"));
}

TEST(WireSurface, ATightBendOrACornerIsNoCusp) {
  for (const char* wire : {"y - sqrt(x^2 + 1e-4)", "y - abs(x)", "y - 20*x^2"})
    EXPECT_THAT(Ran(bead_on(wire, "position = [0.2, 0.8]", 0.01), 2).state().message,
                testing::Not(testing::HasSubstr("cusp")))
        << wire;
}

}  // namespace
}  // namespace phasebox::testing_support
